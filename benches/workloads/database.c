/* Fills, indexes, joins and updates tables in memory with SQLite. */
#include <stdio.h>

#include "sqlite3.h"

static int print_row(void *unused, int columns, char **values, char **names) {
  for (int i = 0; i < columns; i++) printf("%s%c", values[i], i + 1 < columns ? ' ' : '\n');
  return 0;
}

int main(void) {
  sqlite3 *db;
  int failed = sqlite3_open(":memory:", &db) || sqlite3_exec(db,
      "CREATE TABLE item(id INTEGER PRIMARY KEY, name TEXT, shelf INT, price REAL);"
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 12000)"
      "  INSERT INTO item SELECT i, printf('item-%x', i * 7919 % 10007), i % 97, i % 1000 / 8.0 FROM n;"
      "CREATE INDEX by_name ON item(name);"
      "SELECT shelf, sum(price) FROM item GROUP BY shelf ORDER BY 2 DESC, 1 LIMIT 3;"
      "SELECT count(*) FROM item a JOIN item b ON a.name = b.name WHERE a.id < b.id;"
      "UPDATE item SET price = price * 2 WHERE name LIKE '%a%';"
      "DELETE FROM item WHERE shelf % 3 = 0;"
      "SELECT count(*), total(price) FROM item;", print_row, 0, 0);
  char query[96];
  for (int id = 0; id < 1500 && !failed; id++) {
    snprintf(query, sizeof query, "UPDATE item SET shelf = shelf + 1 WHERE id = %d", id * 7);
    failed = sqlite3_exec(db, query, 0, 0, 0);
  }
  return sqlite3_close(db) || failed;
}
