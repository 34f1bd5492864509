-- What the extension puts into the system catalogs.
CREATE EXTENSION starql;
SELECT extversion, extversion = starql_version() AS as_the_library FROM pg_extension WHERE extname = 'starql';

-- Every function and view has a comment, and none runs with its owner's rights.
SELECT classid::regclass, count(*) > 10 AS many,
       array_agg(pg_describe_object(classid, objid, 0))
           FILTER (WHERE obj_description(objid, classid::regclass::name) IS NULL) AS without_comment,
       bool_or(prosecdef) AS any_security_definer
FROM pg_depend
LEFT JOIN pg_proc p ON p.oid = objid AND classid = 'pg_proc'::regclass
LEFT JOIN pg_class c ON c.oid = objid AND classid = 'pg_class'::regclass
WHERE refobjid = (SELECT oid FROM pg_extension WHERE extname = 'starql') AND deptype = 'e'
  AND (p.oid IS NOT NULL OR c.relkind = 'v')
GROUP BY classid ORDER BY classid;
