// The scripts pass the typed words to a hidden command for the candidates, so they never go out of date.

import { Argument, Command, type Option } from "commander";
import { type ClusterFlags, NAME_HELP } from "./options.ts";
import { say } from "./terminal.ts";

const SCRIPTS = {
  bash: `_sluice() {
  mapfile -t COMPREPLY < <("\${COMP_WORDS[0]}" __complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _sluice sluice`,
  zsh: `#compdef sluice
_sluice() {
  local -a found
  found=(\${(f)"$("\${words[1]}" __complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _sluice ]]; then _sluice; else compdef _sluice sluice; fi`,
  fish: `function __sluice_complete
  set -l last (commandline -ct)
  set -l found (sluice __complete -- (commandline -opc)[2..] "$last" 2>/dev/null)
  if set -q found[1]
    printf '%s\\n' $found
  else
    __fish_complete_path "$last"
  end
end
complete -c sluice -f -a '(__sluice_complete)'`,
};

/** Looks up names that only the cluster knows. */
export type Lookup = (what: "owners" | "namespaces", flags: ClusterFlags) => Promise<string[]>;

export function addCompletion(program: Command): void {
  program.addCommand(
    new Command("completion")
      .description("print a shell's completion script")
      .addArgument(new Argument("<shell>").choices(Object.keys(SCRIPTS)))
      .addHelpText("after", "\nFor example, in ~/.bashrc:\n  source <(sluice completion bash)")
      .action((shell: keyof typeof SCRIPTS) => say(SCRIPTS[shell])),
  );
  const lookup: Lookup = async (what, flags) => (await import("./run/look.ts")).names(what, flags);
  program.addCommand(
    new Command("__complete").argument("[words...]").action(async (words: string[]) => {
      for (const word of await complete(program, words, lookup)) say(word);
    }),
    { hidden: true },
  );
}

/** What the last word may become. */
export async function complete(program: Command, words: string[], lookup: Lookup): Promise<string[]> {
  // Bash splits `--flag=value` in three.
  const earlier = words.slice(0, -1).filter((word) => word !== "=");
  const parts = splitFlag(words.at(-1)?.replace(/^=$/, "") ?? "");
  const last = parts.pop() ?? "";
  // Zsh and fish keep `--flag=value` in one word, and expect the answer with the flag in front.
  const prefix = parts.map((flag) => `${flag}=`).join("");
  const found = await candidates(program, [...earlier, ...parts], last, lookup);
  return found.filter((word) => word.startsWith(last)).map((word) => prefix + word);
}

async function candidates(
  program: Command,
  earlier: string[],
  last: string,
  lookup: Lookup,
): Promise<string[]> {
  const help = program.createHelp();
  const name = earlier.find((word) =>
    program.commands.some((each) => [each.name(), each.alias()].includes(word)),
  );
  const command = program.commands.find((each) => name && [each.name(), each.alias()].includes(name));
  if (!command) return help.visibleCommands(program).map((each) => each.name());

  const flags: Record<string, string> = {};
  let awaiting: Option | undefined;
  let operands = 0;
  for (const word of earlier.filter((_, index) => index !== earlier.indexOf(name ?? "")).flatMap(splitFlag)) {
    const option = command.options.find(({ short, long }) => word === short || word === long);
    if (awaiting) flags[awaiting.attributeName()] = word;
    else if (!option) operands++;
    awaiting = !awaiting && option?.required ? option : undefined;
  }
  if (awaiting)
    return awaiting.long === "--namespace" ? lookup("namespaces", flags) : (awaiting.argChoices ?? []);
  if (last.startsWith("-")) return help.visibleOptions(command).flatMap(({ long }) => long ?? []);
  const argument = command.registeredArguments[operands];
  return argument?.description === NAME_HELP ? lookup("owners", flags) : (argument?.argChoices ?? []);
}

function splitFlag(word: string): string[] {
  return /^(--[\w-]+)=(.*)$/.exec(word)?.slice(1) ?? [word];
}
