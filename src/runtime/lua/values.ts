// JSON values to and from a Lua stack, by the rules that scripts for Kruise Rollouts are written to.

import type { LuaApi } from "wasmoon-lua5.1";
import { LIMITS, overLimit } from "../../core/limits.ts";

const NIL = 0;
const BOOLEAN = 1;
const NUMBER = 3;
const STRING = 4;
const TABLE = 5;

/** The parts of the Emscripten module that we use. */
export interface Wasm {
  HEAPU8: Uint8Array;
  _malloc(size: number): number;
  _realloc(pointer: number, size: number): number;
  _free(pointer: number): void;
  _lua_tolstring(state: number, index: number, length: number): number;
  _lua_pushlstring(state: number, pointer: number, length: number): void;
  addFunction(callback: (...parameters: number[]) => number | void, signature: string): number;
}

/** A value that has no JSON form. */
export class BadValue extends Error {}

export class LuaStack {
  readonly #lua: LuaApi;
  readonly #wasm: Wasm;
  readonly #state: number;

  constructor(lua: LuaApi, state: number) {
    this.#lua = lua;
    this.#wasm = lua.module as Wasm;
    this.#state = state;
  }

  push(value: unknown, depth = 0): void {
    const [lua, state] = [this.#lua, this.#state];
    this.#descend(depth);
    if (typeof value === "string") return this.#pushText(value);
    if (typeof value === "number") return lua.lua_pushnumber(state, value);
    if (typeof value === "boolean") return lua.lua_pushboolean(state, Number(value));
    if (typeof value !== "object" || value === null) return lua.lua_pushnil(state);
    lua.lua_createtable(state, 0, 0);
    for (const [key, item] of Object.entries(value)) {
      this.push(Array.isArray(value) ? Number(key) + 1 : key);
      this.push(item, depth + 1);
      lua.lua_rawset(state, -3);
    }
  }

  isTable(index: number): boolean {
    return this.#type(index) === TABLE;
  }

  /** The string or number at `index`. Read by length, since a Lua string may hold zero bytes. */
  text(index: number): string | undefined {
    const pointer = this.#wasm._lua_tolstring(this.#state, index, 0);
    if (pointer === 0) return undefined;
    return Buffer.from(
      this.#wasm.HEAPU8.buffer,
      pointer,
      this.#lua.lua_objlen(this.#state, index),
    ).toString();
  }

  /** Compact JSON with sorted keys. An empty table is `null`. */
  json(index: number): string {
    return this.#encode(index, 0, { tables: new Set(), bytes: 0 });
  }

  #encode(index: number, depth: number, seen: { tables: Set<number>; bytes: number }): string {
    const [lua, state] = [this.#lua, this.#state];
    if (!this.isTable(index)) {
      const json = this.#encodeScalar(index);
      seen.bytes += json.length;
      if (seen.bytes > LIMITS.scriptResult.most) throw new BadValue(overLimit(LIMITS.scriptResult));
      return json;
    }
    this.#descend(depth);
    const address = lua.lua_topointer(state, index);
    if (seen.tables.has(address)) throw new BadValue("one table appears twice: copy it");
    seen.tables.add(address);

    const table = index < 0 ? lua.lua_gettop(state) + index + 1 : index;
    const entries: [key: unknown, json: string][] = [];
    for (lua.lua_pushnil(state); lua.lua_next(state, table) !== 0; lua.lua_pop(state, 1)) {
      entries.push([JSON.parse(this.#encode(-2, depth + 1, seen)), this.#encode(-1, depth + 1, seen)]);
    }
    return encodeTable(entries);
  }

  #encodeScalar(index: number): string {
    const [lua, state, type] = [this.#lua, this.#state, this.#type(index)];
    if (type <= NIL) return "null";
    if (type === BOOLEAN) return String(lua.lua_toboolean(state, index) !== 0);
    if (type === STRING) return JSON.stringify(this.text(index));
    if (type !== NUMBER) throw new BadValue(`a ${lua.lua_typename(state, type)} has no JSON form`);
    const number = lua.lua_tonumber(state, index);
    if (!Number.isFinite(number)) throw new BadValue(`${number} has no JSON form`);
    return String(number);
  }

  #type(index: number): number {
    return this.#lua.lua_type(this.#state, index);
  }

  #descend(depth: number): void {
    if (depth > LIMITS.nesting.most || !this.#lua.lua_checkstack(this.#state, 3))
      throw new BadValue(overLimit(LIMITS.nesting));
  }

  #pushText(text: string): void {
    const bytes = Buffer.from(text);
    const pointer = this.#wasm._malloc(bytes.length + 1);
    try {
      this.#wasm.HEAPU8.set(bytes, pointer);
      this.#wasm._lua_pushlstring(this.#state, pointer, bytes.length);
    } finally {
      this.#wasm._free(pointer);
    }
  }
}

function encodeTable(entries: [key: unknown, json: string][]): string {
  if (entries.length === 0) return "null";
  if (entries.every(([key]) => typeof key === "string")) {
    entries.sort(([a], [b]) => (String(a) < String(b) ? -1 : 1));
    return `{${entries.map(([key, json]) => `${JSON.stringify(key)}:${json}`).join(",")}}`;
  }
  if (entries.some(([key]) => typeof key !== "number"))
    throw new BadValue("a table has keys of mixed or invalid types");
  entries.sort(([a], [b]) => Number(a) - Number(b));
  if (entries.some(([key], position) => key !== position + 1)) throw new BadValue("an array has gaps");
  return `[${entries.map(([, json]) => json).join(",")}]`;
}
