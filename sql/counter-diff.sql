-- The counters that differ between the runs named old and new. NULL is a kind that one run lacks.
SELECT * FROM (
    SELECT family, pass, kind, detail, outcome,
        CAST(sum(CASE WHEN run = 'old' THEN d.count END) AS BIGINT) AS old_count,
        CAST(sum(CASE WHEN run = 'new' THEN d.count END) AS BIGINT) AS new_count
    FROM decisions AS d
    GROUP BY family, pass, kind, detail, outcome
) AS counts
WHERE old_count IS DISTINCT FROM new_count
ORDER BY family, pass, kind, detail;
