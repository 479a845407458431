"""The recipe: paper.toml, with a user's changes laid over it."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tabverify.errors import InputError, MissingFileError

FOLDER = Path(__file__).parent
NETWORKS = ("tapas", "table_bert", "cell_bert")
DATA_SETS = ("autogen", "autogen_shared", "manual", "dev")

Recipe = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Stage:
    data: list[str]
    epochs: int
    learning_rate: float | list[float]
    sample: int | None = None

    def __post_init__(self) -> None:
        if not set(self.data) <= set(DATA_SETS):
            raise ValueError(f"a stage's data must be a list out of {', '.join(DATA_SETS)}")


def load_recipe(settings: str | Path | None = None) -> Recipe:
    """`settings` is a TOML file of changes, or "small" for those that train in minutes on a CPU."""
    recipe = tomllib.loads((FOLDER / "paper.toml").read_text("utf-8"))
    path = (
        FOLDER / f"{settings or 'paper'}.toml"
        if settings in (None, "paper", "small")
        else Path(str(settings))
    )
    if not path.is_file():
        raise MissingFileError(f"no such settings file: {path}")
    try:
        for section, changes in tomllib.loads(path.read_text("utf-8-sig")).items():
            if section not in recipe:
                raise ValueError(f"the recipe has no section [{section}]")
            for key, value in dict(changes).items():
                if key not in recipe[section]:
                    raise ValueError(f"the recipe has no setting {section}.{key}")
                if _kind(value) is not _kind(recipe[section][key]):
                    raise ValueError(f"{section}.{key} must be like {recipe[section][key]!r}")
                recipe[section][key] = value
        if not set(recipe["cell_bert"]["headers"]) <= {"row", "column"}:
            raise ValueError('cell_bert.headers can hold only "row" and "column"')
        if recipe["ensemble"]["matcher"] not in ("binary", "edit", "cosine", "euclidean"):
            raise ValueError("ensemble.matcher must be binary, edit, cosine or euclidean")
        for network in NETWORKS:
            recipe[network]["stages"] = [Stage(**stage) for stage in recipe[network]["stages"]]
    except (TypeError, ValueError) as error:
        raise InputError(f"cannot use {path}: {error}") from error
    return recipe


def _kind(value: object) -> type:
    return float if type(value) is int else type(value)
