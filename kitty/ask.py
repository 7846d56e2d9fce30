"""ahem's kitten: asks about the selection, or else the last output. `ahem setup` overwrites this file."""

from __future__ import annotations

from typing import Any

from kitty.tabs import SpecialWindow

AHEM = "ahem"
COMMAND_VARIABLE = "ahem-command"


def main(_args: list[str]) -> None:
    """kitty wants one, even of a kitten that draws nothing itself."""


def subject(window: Any) -> tuple[str, str]:
    """The text to ask about, and what to call it."""
    selection = window.text_for_selection()
    if selection.strip():
        return selection, "the selection"
    # In ssh or a container, kitty's last output is the whole session so far.
    output = window.cmd_output() if window.at_prompt else ""
    if output.strip():
        return f"$ {getattr(window, 'last_cmd_cmdline', '')}\n{output}", "the last output"
    return window.as_text(), "the screen"


def handle_result(_args: list[str], _answer: None, window_id: int, boss: Any) -> None:
    window = boss.window_id_map.get(window_id)
    if window is None:
        return
    text, name = subject(window)
    program = SpecialWindow(
        [AHEM, "screen", "--name", name],
        stdin=text.encode(errors="replace"),
        override_title="ahem",
        cwd=window.cwd_of_child,
        overlay_for=window.id,
    )

    def type_command(overlay: Any) -> None:
        command = overlay.user_vars.get(COMMAND_VARIABLE, "")
        if command.isprintable():
            window.paste_text(command)

    window.tabref().new_special_window(program, copy_colors_from=window).actions_on_close.append(type_command)


handle_result.no_ui = True  # type: ignore[attr-defined]
