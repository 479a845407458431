"""`tabverify-export train`. PyTorch is imported only once a command runs."""

from pathlib import Path

import click

from tabverify_export.paper.recipe import NETWORKS, load_recipe

settings_option = click.option(
    "--settings", metavar="FILE", help='Changes to the paper recipe, in TOML; "small" for a CPU-sized run.'
)
no_dev_option = click.option(
    "--no-dev", is_flag=True, help="Keep dev for scoring. The paper recipe otherwise tunes on it."
)


@click.command()
@click.argument("network", type=click.Choice([name.replace("_", "-") for name in NETWORKS]))
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--data", required=True, type=click.Path(path_type=Path), help="The data folder.")
@click.option("--start", metavar="CHECKPOINT", help="A hub name or folder to start from, not the recipe's.")
@settings_option
@no_dev_option
@click.option("--device", default="auto", type=click.Choice(["auto", "cpu", "cuda"]))
def train(
    network: str, out: Path, data: Path, start: str | None, settings: str | None, no_dev: bool, device: str
) -> None:
    """Train one of the paper's networks into the folder OUT. Run it again to resume."""
    from tabverify_export.paper.training import train_network

    network, recipe = network.replace("-", "_"), load_recipe(settings)
    if start:
        recipe[network]["start"] = start
    train_network(network, recipe, data, out, no_dev=no_dev, device=device)
