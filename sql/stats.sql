-- How often each reason fired in each run, as `optstat stats --all` counts it.
SELECT run, family, pass, kind, detail, outcome, category, CAST(sum(d.count) AS BIGINT) AS emissions
FROM decisions AS d
GROUP BY run, family, pass, kind, detail, outcome, category
ORDER BY run, family, pass, emissions DESC, kind, detail;
