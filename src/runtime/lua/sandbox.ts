import { runInNewContext } from "node:vm";
import wasmoon, { type LuaApi } from "wasmoon-lua5.1";
import { LIMITS, limitText } from "../../core/limits.ts";
import { PRELUDE } from "./prelude.ts";
import type { ScriptFailure, ScriptJob, ScriptResult } from "./protocol.ts";
import { BadValue, LuaStack, type Wasm } from "./values.ts";

const OUT_OF_MEMORY = 4;
const COUNT_HOOK = 8;
const BYTECODE_MARK = "\x1b";

/** Runs one script in a WebAssembly instance of its own, so that it leaves nothing for the next to find. */
export async function runInSandbox(job: ScriptJob): Promise<ScriptResult> {
  if (job.source.startsWith(BYTECODE_MARK)) return { error: "bytecode cannot be loaded" };
  const sandbox = new LuaSandbox(await wasmoon.LuaApi.initialize());
  const timeout = LIMITS.scriptSeconds.most * 1000;
  try {
    // Unlike Lua's count hook, this also stops a loop inside a library function, and `pcall` cannot catch it.
    return runInNewContext("run()", { run: () => sandbox.run(job) }, { timeout }) as ScriptResult;
  } catch (thrown) {
    if (thrown instanceof BadValue) return { error: `in what it was given, ${thrown.message}` };
    const { code, message } = thrown as NodeJS.ErrnoException;
    if (code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") return { error: `it crashed the interpreter (${message})` };
    return {
      error: `it ran for more than ${limitText(LIMITS.scriptSeconds)} s`,
      line: sandbox.line(),
      transient: true,
    };
  }
}

class LuaSandbox {
  readonly #lua: LuaApi;
  readonly #wasm: Wasm;
  /** The script runs in a coroutine, whose stack survives an error and so still gives the line number. */
  readonly #state: number;
  readonly #stack: LuaStack;
  #memoryLimit = Number.POSITIVE_INFINITY;
  #memoryUsed = 0;

  constructor(lua: LuaApi) {
    this.#lua = lua;
    this.#wasm = lua.module as Wasm;
    const allocator = this.#wasm.addFunction(
      (_, pointer, before, after) => this.#allocate(pointer, before, after),
      "iiiii",
    );
    const main = lua.lua_newstate(allocator, null);
    this.#state = lua.lua_newthread(main);
    this.#stack = new LuaStack(lua, this.#state);
    for (const open of [lua.luaopen_base, lua.luaopen_table, lua.luaopen_string, lua.luaopen_math]) {
      this.#pushFunction((state) => Number(open(state)));
      lua.lua_call(this.#state, 0, 0);
    }
    this.#openJson();
    this.#load(PRELUDE, "=prelude");
    lua.lua_call(this.#state, 0, 0);
  }

  run({ source, input }: ScriptJob): ScriptResult {
    const [lua, state, stack] = [this.#lua, this.#state, this.#stack];
    stack.push(JSON.parse(input));
    lua.lua_setglobal(state, "obj");
    // Lua notes its position when it calls a hook. Otherwise a loop that calls nothing would have no line.
    lua.lua_sethook(
      state,
      this.#wasm.addFunction(() => {}, "vii"),
      COUNT_HOOK,
      1000,
    );

    this.#memoryLimit = LIMITS.scriptMemory.most;
    const status = this.#load(source, "=script") || lua.lua_resume(state, 0);
    this.#memoryLimit = Number.POSITIVE_INFINITY;
    if (status !== 0) return this.#failure(status);

    if (!stack.isTable(1)) return { error: `it returned ${lua.luaL_typename(state, 1)}, not a table` };
    try {
      return { output: stack.json(1) };
    } catch (error) {
      if (error instanceof BadValue) return { error: `in what it returned, ${error.message}` };
      throw error;
    }
  }

  /** The line of the script that is running, or was when it stopped. */
  line(): number | undefined {
    this.#memoryLimit = Number.POSITIVE_INFINITY;
    for (let level = 0; level < 10 && this.#lua.lua_checkstack(this.#state, 4); level++) {
      this.#lua.luaL_where(this.#state, level);
      const line = /^script:(\d+):/.exec(this.#stack.text(-1) ?? "")?.[1];
      if (line) return Number(line);
    }
    return undefined;
  }

  #failure(status: number): ScriptFailure {
    if (status === OUT_OF_MEMORY)
      return { error: `it used more than ${limitText(LIMITS.scriptMemory)}`, line: this.line() };
    const text = this.#stack.text(-1)?.slice(0, 500) ?? "it raised an error that is not a string";
    const [prefix = "", chunk, line] = /^(script|prelude):(\d+): /.exec(text) ?? [];
    return { error: text.slice(prefix.length), line: chunk === "script" ? Number(line) : this.line() };
  }

  #load(source: string, name: string): number {
    return this.#lua.luaL_loadbuffer(this.#state, source, Buffer.byteLength(source), name);
  }

  #openJson(): void {
    const [lua, state, stack] = [this.#lua, this.#state, this.#stack];
    const functions = {
      encode: () => stack.json(1),
      decode: () => JSON.parse(stack.text(1) ?? "") as unknown,
    };
    lua.lua_createtable(state, 0, 2);
    for (const [name, convert] of Object.entries(functions)) {
      this.#pushFunction(() => {
        try {
          stack.push(convert());
          return 1;
        } catch (error) {
          // Lua's own errors also unwind as exceptions, and must pass.
          if (!(error instanceof BadValue || error instanceof SyntaxError)) throw error;
          lua.lua_settop(state, 0);
          stack.push(null);
          stack.push(error.message);
          return 2;
        }
      });
      lua.lua_setfield(state, -2, name);
    }
    lua.lua_setglobal(state, "json");
  }

  #pushFunction(body: (state: number) => number): void {
    this.#lua.lua_pushcclosure(this.#state, this.#wasm.addFunction(body, "ii"), 0);
  }

  #allocate(pointer: number, before: number, signedAfter: number): number {
    const after = signedAfter >>> 0;
    if (after > before && this.#memoryUsed + after - before > this.#memoryLimit) return 0;
    this.#memoryUsed += after - before;
    if (after > 0) return this.#wasm._realloc(pointer, after);
    this.#wasm._free(pointer);
    return 0;
  }
}
