-- The sites that were lost, gained, added or removed between the runs named old and new.
-- Sites match only at exactly the same place. `optstat diff` also follows those that moved.
SELECT
    CASE
        WHEN was_accepted IS NULL THEN 'added'
        WHEN is_accepted IS NULL THEN 'removed'
        WHEN is_accepted THEN 'gained'
        ELSE 'lost'
    END AS change,
    topic, unit, caller, callee, site_file, site_line, site_column
FROM (
    SELECT topic, unit, d.function AS caller, site_file, site_line, site_column,
        max(CASE WHEN region IS NULL THEN callee END) AS callee,
        bool_or(CASE WHEN run = 'old' THEN outcome = 'accepted' END) AS was_accepted,
        bool_or(CASE WHEN run = 'new' THEN outcome = 'accepted' END) AS is_accepted
    FROM decisions AS d
    WHERE role = 'verdict' AND outcome <> 'note'
    GROUP BY family, topic, unit, d.function, coalesce(region, d.callee), site_file, site_line, site_column
) AS sites
WHERE was_accepted IS DISTINCT FROM is_accepted
ORDER BY change, site_file, site_line, site_column;
