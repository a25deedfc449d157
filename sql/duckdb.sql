-- The view that the other files query: every decision of every run in the current folder.
CREATE VIEW decisions AS
SELECT regexp_extract(filename, '([^/\\]+)[/\\]decisions[/\\][^/\\]+$', 1) AS run, *
FROM read_parquet('*/decisions/*.parquet', filename = true, union_by_name = true);
