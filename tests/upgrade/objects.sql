-- The members of the extension, which must not depend on the way by which it got to its version.
SELECT pg_describe_object(classid, objid, 0), obj_description(objid, classid::regclass::name),
       pg_get_functiondef(p.oid), p.proacl, c.relacl, c.reloptions, pg_get_viewdef(c.oid),
       c.oid = ANY (e.extconfig),
       array(SELECT concat_ws(' ', attname, format_type(atttypid, atttypmod), attnotnull)
             FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY 1),
       array(SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = c.oid ORDER BY 1)
FROM pg_depend d
JOIN pg_extension e ON e.oid = refobjid AND refclassid = 'pg_extension'::regclass
LEFT JOIN pg_proc p ON p.oid = objid AND classid = 'pg_proc'::regclass
LEFT JOIN pg_class c ON c.oid = objid AND classid = 'pg_class'::regclass
WHERE extname = 'starql' AND deptype = 'e' ORDER BY 1;
