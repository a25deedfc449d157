-- The counters that differ between the runs named old and new. NULL is a kind that one run lacks.
SELECT * FROM (
    SELECT family, pass, kind, detail, outcome,
        CAST(sum(CASE WHEN run = 'old' THEN d.count END) AS BIGINT) AS old_count,
        CAST(sum(CASE WHEN run = 'new' THEN d.count END) AS BIGINT) AS new_count
    FROM (
        SELECT run, family, pass, detail, outcome, decisions.count,
            -- The kinds that LLVM has renamed.
            CASE kind WHEN 'LoopContainsSwitch' THEN 'LoopContainsUnsupportedSwitch' ELSE kind END AS kind
        FROM decisions
    ) AS d
    GROUP BY family, pass, kind, detail, outcome
) AS counts
WHERE old_count IS DISTINCT FROM new_count
ORDER BY family, pass, kind, detail;
