"""Connects starql to the unifying benchmark interface of Gruber and Glimm (2023).

It works in a new database of the server that PGHOST names, which must be on this machine. Start
the benchmark first, with rdfFormat=ntriples.
"""

import argparse
import sys
from contextlib import ExitStack, closing
from pathlib import Path

from database import scratch_database
from interface.answers import Answers, CityBenchAnswers, CsrBenchAnswers
from interface.configuration import Query, read_configuration
from interface.engine import Engine
from interface.network import AnswerServer, Network
from interface.streams import ArrivalClock, BurstClock, Clock, Receiver
from session import Session
from sources import graph_iris


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("benchmark", choices=["csrbench", "citybench"])
    add("--configuration", default="http://localhost:11111/configuration.json", help="its URL")
    add("--port", type=int, default=11112, help="for the answers; 0 takes any that is free")
    add("--interval", type=int, default=1000, help="CSRBench's, in milliseconds")
    add("--silence", type=float, default=4, help="seconds without input that end the streams")
    add("--patience", type=float, default=60, help="seconds to wait for the benchmark")
    add("--allow-host", action="append", default=[], help="to contact besides localhost")
    add(
        "--graph",
        action="append",
        default=[],
        nargs=2,
        metavar=("NAME", "FILE"),
        help="a static graph that the benchmark does not serve",
    )
    options = parser.parse_args()
    if min(options.interval, options.silence, options.patience) <= 0:
        parser.error("interval, silence and patience must be positive")
    if not 0 <= options.port < 1 << 16:
        parser.error("there is no such port")
    return options


def load_graphs(
    engine: Engine, network: Network, queries: list[Query], files: dict[str, str]
) -> None:
    for name, file in files.items():
        engine.load_graph(name, Path(file).read_bytes())
    for iri in sorted({iri for query in queries for iri in graph_iris(query.text)} - files.keys()):
        engine.load_graph(iri, network.fetch(iri))


def follow(engine: Engine, receiver: Receiver, clock: Clock, answers: Answers) -> None:
    for arrivals in receiver.arrivals():
        for stream, triples in arrivals:
            engine.push(stream, triples, clock.stamp())
        answers.record(engine.evaluate(clock.watermark()), engine.megabytes())
    answers.record(engine.evaluate(None), engine.megabytes())


def adapt(options: argparse.Namespace) -> None:
    network = Network(options.allow_host, options.patience)
    clock: Clock = ArrivalClock()
    with ExitStack() as stack:
        server = stack.enter_context(AnswerServer(options.port))
        print(server.url, flush=True)
        queries = read_configuration(network.fetch(options.configuration).decode("utf-8-sig"))
        answers: Answers = CityBenchAnswers(queries[0].key)
        if options.benchmark == "csrbench":
            clock, answers = BurstClock(options.interval), CsrBenchAnswers(queries[0].key)

        with scratch_database() as database, closing(Session(database.name)) as session:
            engine = Engine(session)
            load_graphs(engine, network, queries, dict(options.graph))
            engine.register(queries)
            # The benchmark starts its clock as soon as every stream has a client.
            sockets = {iri: stack.enter_context(network.connect(iri)) for iri in engine.streams}
            follow(engine, Receiver(sockets, options.silence, options.patience), clock, answers)
        server.serve_once(answers.document(), options.patience)


if __name__ == "__main__":
    try:
        adapt(parse_arguments())
    except (OSError, ValueError) as error:
        sys.exit(f"adapter: {error}")
