"""Shell completion, the one command that is not a verb of the library."""

import click


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that lets a shell complete these commands.

    \b
    Example:
      mmmonkey completion bash >> ~/.bashrc
    """
    from click.shell_completion import shell_complete

    verbs = context.find_root().command
    shell_complete(verbs, {}, "mmmonkey", "_MMMONKEY_COMPLETE", f"{shell}_source")
