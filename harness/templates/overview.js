// Sorting the overview by a column.

/** What a row has to sort by in a column, if anything. @param {HTMLTableRowElement} row @param {number} column */
function sortKey(row, column) {
  const { key, number } = row.cells[column]?.dataset ?? {};
  return number === undefined ? key : Number(number);
}

/** Text starts from A, and numbers from the largest. A second click turns that round. @param {HTMLTableCellElement} heading */
function sortBy(heading) {
  const body = find('.scenes tbody');
  const rows = [...body.rows].map((row) => ({ row, key: sortKey(row, heading.cellIndex) }));
  const isText = rows.some(({ key }) => typeof key === 'string');
  const rises = heading.ariaSort ? heading.ariaSort === 'descending' : isText;
  for (const each of findAll('.scenes thead th')) each.ariaSort = null;
  heading.ariaSort = rises ? 'ascending' : 'descending';

  const keyed = rows.filter(({ key }) => key !== undefined).sort(({ key: a }, { key: b }) => {
    return (rises ? 1 : -1) * (isText ? String(a).localeCompare(String(b), 'en', { numeric: true }) : Number(a) - Number(b));
  });
  body.prepend(...keyed.map(({ row }) => row));
}

for (const button of findAll('.scenes thead button')) button.onclick = () => sortBy(button.parentElement);

