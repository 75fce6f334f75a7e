import click
from click.shell_completion import shell_complete


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that lets a shell complete these commands.

    \b
    Example:
      mmmonkey completion bash >> ~/.bashrc
    """
    verbs = context.find_root().command
    shell_complete(verbs, {}, "mmmonkey", "_MMMONKEY_COMPLETE", f"{shell}_source")
