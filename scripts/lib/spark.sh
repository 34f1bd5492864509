# shellcheck shell=bash disable=SC2154
# A private Spark cluster: a standalone master and two workers with a core each. They listen on
# loopback only, and take only clients that know the secret in their directory.
# Source it after packages.sh.

spark_processes=()

free_port() {
    python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

new_secret() {
    python3 -c 'import secrets; print(secrets.token_hex())'
}

# Puts the Python that has pyspark first on the PATH.
spark_install() {
    install_missing python3 "${spark_packages[@]}"
    install_from_conda_forge pyspark pyspark=4.1 python=3.12
    export PATH=$cache/pyspark/bin:$PATH
    SPARK_HOME=$(find_spark_home.py)
    export SPARK_HOME
    local java
    for java in /usr/lib/jvm/java-17-openjdk-*; do
        [[ ! -x $java/bin/java ]] || export JAVA_HOME=$java
    done
}

# spark_daemon NAME CLASS ARGUMENT...: in a process group of its own, which its executors share.
spark_daemon() {
    setsid spark-class "org.apache.spark.deploy.$2" --host 127.0.0.1 --webui-port 0 "${@:3}" \
        >"$spark_directory/$1.log" 2>&1 </dev/null &
    spark_processes+=($!)
    disown
}

# Every session then uses the cluster, and has the JDBC driver. SPARK_WORKERS lists the process
# groups of the workers.
spark_start() {
    local port worker
    spark_directory=$(mktemp -d -t starql-spark.XXXXXX)
    port=$(free_port)
    export SPARK_CONF_DIR=$spark_directory SPARK_LOCAL_IP=127.0.0.1
    export SPARK_LOCAL_DIRS=$spark_directory/scratch SPARK_DAEMON_MEMORY=512m
    cat >"$spark_directory/spark-defaults.conf" <<END
spark.master spark://127.0.0.1:$port
spark.master.rest.enabled false
spark.authenticate true
spark.authenticate.secret $(new_secret)
spark.driver.host 127.0.0.1
spark.driver.extraClassPath /usr/share/java/postgresql.jar
spark.executor.extraClassPath /usr/share/java/postgresql.jar
spark.driver.memory 2g
spark.executor.memory 3g
spark.ui.enabled false
spark.ui.showConsoleProgress false
spark.sql.shuffle.partitions 8
spark.sql.warehouse.dir $spark_directory/warehouse
END
    printf '%s\n' 'rootLogger.level = warn' 'rootLogger.appenderRef.file.ref = file' \
        'logger.master.name = org.apache.spark.deploy' 'logger.master.level = info' \
        'appender.file.type = File' 'appender.file.name = file' \
        "appender.file.fileName = $spark_directory/spark.log" >"$spark_directory/log4j2.properties"

    spark_daemon master master.Master --port "$port"
    spark_await 1 'I have been elected leader'
    for worker in worker1 worker2; do
        spark_daemon "$worker" worker.Worker --cores 1 --memory 3g \
            --work-dir "$spark_directory/$worker" "spark://127.0.0.1:$port"
    done
    spark_await 2 'Successfully registered with master'
    export SPARK_WORKERS="${spark_processes[*]:1}"
}

# spark_await COUNT TEXT: until the log has that many lines with the text.
spark_await() {
    local deadline=$((SECONDS + 120)) count
    until count=$(grep -cs "$2" "$spark_directory/spark.log") && ((count >= $1)); do
        if ((SECONDS > deadline)); then
            tail "$spark_directory"/*.log >&2
            die "Spark did not start"
        fi
        sleep 0.2
    done
}

spark_remove() {
    local process
    for process in "${spark_processes[@]}"; do
        kill -KILL -- "-$process" 2>/dev/null || true
    done
    rm -rf "${spark_directory:-}"
}
