"""Molecules from a table of SMILES, through RDKit."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from bench_core import Data, InputError, TextTable, as_number, heading_of, plain_name, read_text
from bench_graphs.containers import Graphs

HEADINGS = {
    "smiles": [{"smiles", "smile", "canonical_smiles", "isomeric_smiles"}, {"mol", "molecule"}],
    "label": [{"label", "class", "target", "y", "activity", "active"}],
    "id": [{"id", "mol_id", "compound_id", "molecule_id"}],
}
MISSING = ("", "nan", "na", "n/a", "none", "null", "?")
MOST_NAMED = 12


def read_smiles(
    path: str | PathLike[str], label: str | None = None, smiles: str | None = None, id: str | None = None
) -> Data:
    """A graph of atoms for each row. The other arguments name columns, which by default go by their headings.

    A row without a class is left out and counted, and a molecule that does not parse is left out and named.
    """
    path, given = Path(path).expanduser(), {"smiles": smiles, "id": id, "label": label}
    usual = {heading for ranks in HEADINGS.values() for rank in ranks for heading in rank}
    headings = usual | {heading_of(each) for each in given.values() if each}
    table = TextTable(path, read_text(path), headings, numeric=False, separators="\t;,")
    columns = _columns(table, given)
    frame = table.parse(None)
    cells = {}
    for role, column in columns.items():
        codes, texts = table.texts(frame[column])
        cells[role] = np.array(texts)[codes]
    is_classed = ~np.isin(np.char.lower(cells["label"]), MISSING)
    molecules = _parsed(cells["smiles"].tolist())
    broken = [row for row in np.flatnonzero(is_classed) if molecules[row] is None]
    if not is_classed.any():
        raise InputError(f"{path}: {table.title(columns['label'])} holds no class.")
    if 2 * len(broken) >= is_classed.sum():
        raise table.error(
            frame.index[broken[0]], f"'{cells['smiles'][broken[0]][:60]}' is no SMILES, nor are most rows."
        )
    kept = np.setdiff1d(np.flatnonzero(is_classed), broken)
    graphs = _graphs([molecules[row] for row in kept])
    note = f"Molecules from {path.name}, with the class in {table.title(columns['label'])}."
    if not is_classed.all():
        note += f" Left out for lack of a class: {np.sum(~is_classed):,}."
    if broken:
        named = [f"line {frame.index[row]} ({cells['smiles'][row][:24]})" for row in broken[:MOST_NAMED]]
        more = f" and {len(broken) - MOST_NAMED:,} more" if len(broken) > MOST_NAMED else ""
        note += f" Left out, as RDKit cannot parse them: {', '.join(named)}{more}."
    classes = _classes(table, cells["label"][kept].tolist(), frame.index[kept].tolist())
    return Data(
        graphs, classes, name=plain_name(path).stem, note=note, ids=cells["id"][kept] if "id" in cells else kept + 1
    )


def _columns(table: TextTable, given: dict[str, str | None]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for role, name in given.items():
        if (column := table.column(f"dataset.{role}", name, *HEADINGS[role], taken=columns.values())) is not None:
            columns[role] = column
    others = [place for place in range(table.width) if place not in (*columns.values(), *table.index_columns)]
    if "smiles" in columns and "label" not in columns and len(others) == 1:
        columns["label"] = others[0]
    for role in ("smiles", "label"):
        if role not in columns:
            known = ", ".join(filter(None, table.headings)) or "none, so use first or last"
            raise InputError(f"{table.path}: name a column with dataset.{role}=. Its headings are {known}.")
    return columns


def _classes(table: TextTable, texts: list[str], lines: list[int]) -> np.ndarray:
    numbers = np.array([as_number(text) for text in texts])
    if not (is_number := np.isfinite(numbers)).all():
        if len(set(numbers[is_number])) > 1:
            row = int(is_number.argmin())
            raise table.error(
                lines[row], f"'{texts[row][:40]}' is among numbered classes. Number it, or leave it empty."
            )
        return np.array(texts)
    for row in np.flatnonzero(numbers % 1)[:1]:
        raise table.error(lines[row], f"{texts[row]} is no class, and regression is not supported.")
    return numbers.astype(np.int64)


def _parsed(smiles: list[str]) -> list[Any]:
    try:
        from rdkit import Chem, rdBase
    except ImportError:
        raise InputError("a table of SMILES needs RDKit.\nIn the checkout, run: pip install '.[chem]'") from None
    with rdBase.BlockLogs():
        return [Chem.MolFromSmiles(text) if text else None for text in smiles]


def _graphs(molecules: list[Any]) -> Graphs:
    """An atom's label is its element, and its attributes are its charge, its hydrogens and whether it is aromatic."""
    elements: list[str] = []
    attributes, ends, bonds = [], [], []
    for molecule in molecules:
        first = len(elements)
        for atom in map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms())):
            elements.append(atom.GetSymbol())
            attributes.append((atom.GetFormalCharge(), atom.GetTotalNumHs(), atom.GetIsAromatic()))
        for bond in map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())):
            ends.append((first + bond.GetBeginAtomIdx(), first + bond.GetEndAtomIdx()))
            bonds.append(bond.GetBondType().name.lower())
    sizes = [molecule.GetNumAtoms() for molecule in molecules]
    return Graphs.from_edges(sizes, ends, elements, attributes=attributes, edge_labels=bonds)
