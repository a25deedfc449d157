-- The sites that were lost, gained, added or removed between the runs named old and new.
-- They are joined on their ids, so code may have moved to other lines and folders.
WITH worded AS (
    -- The machine code knows a call that was inlined with no remark only by the last words of its names.
    SELECT *, concat_ws(' ', unit, topic, file,
        regexp_extract(function_name, '[^:]*$', 0), regexp_extract(callee_name, '[^:]*$', 0)) AS words
    FROM sites
),
silent AS (SELECT DISTINCT words AS silent_words FROM worded WHERE kind = 'InlinedSilently'),
ranked AS (
    SELECT *,
        coalesce(silent_words, id) AS join_key,
        -- Units of one base name may have sites of one id.
        row_number() OVER (PARTITION BY run, coalesce(silent_words, id) ORDER BY unit, unit_origin, line, worded.column) AS twin,
        -- An id holds a site's rank among these equals. Where one came or went, ranks have shifted.
        count(*) OVER (PARTITION BY run, unit, unit_origin, topic, file,
            coalesce(silent_words, concat_ws(' ', function_name, callee_name))) AS equals,
        NOT accepted AND in_code IS NOT DISTINCT FROM false AS is_gone
    FROM worded LEFT JOIN silent ON words = silent_words
),
o AS (SELECT * FROM ranked WHERE run = 'old'),
n AS (SELECT * FROM ranked WHERE run = 'new')
SELECT
    CASE
        WHEN o.id IS NULL THEN 'added'
        WHEN n.id IS NULL THEN 'removed'
        WHEN o.equals <> n.equals THEN 'unsure'
        WHEN n.accepted THEN 'gained'
        ELSE 'lost'
    END AS change,
    coalesce(n.id, o.id) AS id,
    coalesce(n.topic, o.topic) AS topic,
    coalesce(n.unit, o.unit) AS unit,
    coalesce(n.function, o.function) AS caller,
    coalesce(n.callee, o.callee) AS callee,
    coalesce(n.file, o.file) AS site_file,
    coalesce(n.line, o.line) AS site_line,
    coalesce(n.column, o.column) AS site_column
FROM o FULL JOIN n ON o.join_key = n.join_key AND o.twin = n.twin
WHERE o.accepted IS DISTINCT FROM n.accepted AND NOT coalesce(o.is_gone, false) AND NOT coalesce(n.is_gone, false)
ORDER BY change, site_file, site_line, site_column;
