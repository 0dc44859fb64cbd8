// The flags that make a controller a shard, or say what it leaves to shards.

import { InvalidArgumentError, Option } from "commander";
import { CLASS, type Shard } from "../../core/shard.ts";

export interface ShardFlags {
  shard?: string;
  class?: string;
  namespaces?: string[];
  excludeNamespaces?: string[];
}

/** A shard's name goes into label values, after a prefix. */
const LONGEST_SHARD = 40;
const LONGEST_NAMESPACE = 63;

export const SHARD_FLAGS = [
  new Option(
    "--shard <name>",
    "run beside the main controller, under this name (default: the class)",
  ).argParser(shardName),
  new Option(
    "--class <name>",
    `serve the objects with this label ${CLASS} (default: those with none)`,
  ).argParser(shardName),
  new Option("--namespaces <name,...>", "serve only these namespaces (default: all)").argParser(namespaces),
  new Option("--exclude-namespaces <name,...>", "leave these namespaces to a shard")
    .argParser(namespaces)
    .conflicts("namespaces"),
];

export function readShard(flags: ShardFlags): Shard {
  return {
    name: flags.shard ?? flags.class,
    class: flags.class,
    namespaces: flags.namespaces,
    excluded: flags.excludeNamespaces,
  };
}

export function shardName(text: string): string {
  return dnsLabel(text, LONGEST_SHARD);
}

export function namespaceName(text: string): string {
  return dnsLabel(text, LONGEST_NAMESPACE);
}

function namespaces(text: string, previous: string[] = []): string[] {
  return [...new Set([...previous, ...text.split(",").map((name) => namespaceName(name.trim()))])];
}

function dnsLabel(text: string, longest: number): string {
  if (text.length <= longest && /^[a-z\d]([a-z\d-]*[a-z\d])?$/.test(text)) return text;
  throw new InvalidArgumentError(`Give up to ${longest} lower-case letters, digits and hyphens.`);
}
