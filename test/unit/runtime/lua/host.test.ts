import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { Problem } from "../../../../src/core/problem.ts";
import { WorkQueue } from "../../../../src/runtime/kube/work-queue.ts";
import { ScriptHost } from "../../../../src/runtime/lua/host.ts";
import { Memo } from "../../../../src/runtime/lua/memo.ts";

vi.setConfig({ testTimeout: 60_000 });

const host = new ScriptHost();
afterAll(() => host.close());

const run = (source, input = {}, key = "the.key") =>
  host.resolve(async (script) => script({ key, source }, input));

describe("values", () => {
  test("cross in both directions unchanged", async () => {
    const input = { text: "é\u0000😀", list: [1, 2.5, { a: false }], big: 2 ** 53 - 1, "1": "key" };
    expect(await run("return obj", input)).toEqual(input);
  });

  test("null reads as nil, and an empty table becomes null", async () => {
    expect(await run("return { a = obj.a == nil, b = obj.b, c = {} }", { a: null, b: [] })).toEqual({
      a: true,
      b: null,
      c: null,
    });
  });

  test.each([
    ['100 / 2 .. ""', "50"],
    ["tostring(1e15)", "1000000000000000"],
    ["tostring(1 / 3)", "0.3333333333333333"],
    ['string.format("%s %v %d%% %5s", true, 0.5, 7, "x")', "true 0.5 7%     x"],
    ["table.getn({ unpack({ 1, 2 }) })", 2],
    ['loadstring("return 1 + 1")()', 2],
    ['(("a;b"):gsub("[^;]+", function(word) return word:upper() end))', "A;B"],
    ['json.encode({ b = { 1, "x" }, a = {} })', '{"a":null,"b":[1,"x"]}'],
    ["json.decode('{\"a\":[1,2]}').a[2]", 2],
    ['json.decode("{") == nil', true],
    ["select(2, json.encode({ 1, a = 2 }))", "a table has keys of mixed or invalid types"],
    ['select(2, loadstring("\\27Lua"))', "bytecode cannot be loaded"],
    ["type(os or io or debug or package or require or dofile or loadfile or string.dump)", "nil"],
  ])("%s", async (expression, value) => {
    expect(await run(`return { value = ${expression} }`)).toEqual({ value });
  });

  test("each run has a fresh state", async () => {
    const source = "count = (count or 0) + 1 return { count }";
    expect([await run(source, 1), await run(source, 2)]).toEqual([[1], [1]]);
  });
});

describe("a failure is a Problem with the key and the line", () => {
  test.each([
    ["\nreturn {", " at line 2: unexpected symbol"],
    ["\n\nreturn obj.a.b", " at line 3: attempt to index field 'a'"],
    ['\nerror("no", 0)', " at line 2: no"],
    ["\nerror({})", " at line 2: it raised an error that is not a string"],
    ['\nlocal text = string.format("%d", {})', " at line 2: bad argument #2"],
    ["\nwhile true do end", " at line 2: it ran for more than 1 s"],
    ["\nwhile true do pcall(function() while true do end end) end", " at line 2: it ran for more than 1 s"],
    ['\nlocal at = ("a"):rep(99):find(("a*"):rep(20) .. "b")', " at line 2: it ran for more than 1 s"],
    ['\nlocal text = "x" while true do text = text .. text end', " at line 2: it used more than 16 MiB"],
    ["\nlocal function f() return 1 + f() end f()", " at line 2: stack overflow"],
    ['return "text"', ": it returned string, not a table"],
    ["local a = 1", ": it returned no value, not a table"],
    ["return { [1] = 1, [3] = 3 }", ": in what it returned, an array has gaps"],
    ["return { print }", ": in what it returned, a function has no JSON form"],
    ["return { 0 / 0 }", ": in what it returned, NaN has no JSON form"],
    ["local t = { 1 } return { t, t }", ": in what it returned, one table appears twice"],
    [
      'local s, t = ("x"):rep(1e5), {} for i = 1, 99 do t[i] = s end return t',
      ": in what it returned, size of a script's result: over the limit of 4 MiB",
    ],
  ])("%j", async (source, message) => {
    const error = await run(source).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(Problem);
    expect(error.message).toContain(`Script the.key failed${message}`);
  });
});

describe("resolve", () => {
  test("discards an attempt that swallowed a miss, and answers from memory next time", async () => {
    const decide = vi.fn(async (script) => {
      try {
        return script({ key: "the.key", source: "return { obj }" }, "swallowed");
      } catch {
        return "made without the script";
      }
    });
    expect(await host.resolve(decide)).toEqual(["swallowed"]);
    expect(await host.resolve(decide)).toEqual(["swallowed"]);
    expect(decide).toHaveBeenCalledTimes(3);
  });

  test.each([
    ["while true do end", [30_000]],
    ["error()", []],
  ])("after %j, asks for these retries: %j", async (source, expected) => {
    const retries = [];
    const decision = host.resolve(
      async (script) => script({ key: "the.key", source }, {}),
      (ms) => retries.push(ms),
    );
    await expect(decision).rejects.toThrow(Problem);
    expect(retries).toEqual(expected);
  });

  test("passes on a decision's own error", async () => {
    await expect(host.resolve(() => Promise.reject(new Error("its own")))).rejects.toThrow("its own");
  });

  test("a decision that waits for a script leaves its worker to others", async () => {
    const ended = [];
    const pass = async (key) => {
      const decide = async (script) => key === "plain" || script({ key, source: "return { 1 }" }, "aside");
      await host.resolve(decide, undefined, (wait) => queue.withoutWorker(wait));
      ended.push(key);
    };
    const queue = new WorkQueue({ workers: 1, run: pass, onError: (error) => ended.push(error) });
    queue.add("new.key");
    queue.add("plain");
    await vi.waitFor(() => expect(ended).toHaveLength(2), 30_000);
    expect(ended).toEqual(["plain", "new.key"]);
  });

  test("a script that loops does not hold up another, and closing stops it", async () => {
    const own = new ScriptHost();
    onTestFinished(() => own.close());
    const call = (key, source, input) => own.resolve(async (script) => script({ key, source }, input));
    const loops = Array.from({ length: 100 }, (_, i) =>
      call("loop", "while true do end", i).catch((error) => error),
    );
    expect(await call("other", "return { 1 }", 0)).toEqual([1]);
    await own.close();
    expect((await Promise.all(loops)).at(-1).message).toBe("The script host is closed");
  });
});

describe("the memo", () => {
  test("forgets a time-out after a while, and keeps other failures", () => {
    vi.useFakeTimers({ toFake: ["performance"] });
    onTestFinished(() => void vi.useRealTimers());
    const memo = new Memo();
    memo.set("slow", { error: "time", transient: true });
    memo.set("wrong", { error: "syntax" });
    expect(memo.get("slow")).toBeDefined();
    vi.advanceTimersByTime(30_000);
    expect([memo.get("slow"), memo.get("wrong")]).toEqual([undefined, { error: "syntax" }]);
  });

  test("drops the least recently used when it is full", () => {
    const memo = new Memo();
    const outcome = { output: "x".repeat(3 * 2 ** 20) };
    memo.set("a", outcome);
    memo.set("b", outcome);
    memo.get("a");
    memo.set("c", outcome);
    expect(["a", "b", "c"].filter((id) => memo.get(id))).toEqual(["a", "c"]);
  });
});
