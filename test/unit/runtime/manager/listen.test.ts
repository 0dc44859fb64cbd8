import { once } from "node:events";
import { Agent, createServer, get } from "node:http";
import { pino } from "pino";
import { expect, test } from "vitest";
import { close, listen, shedConnections } from "../../../../src/runtime/manager/listen.ts";

test("a stopping server answers on a kept connection once more, and then has its client leave", async () => {
  const server = createServer((_request, response) => response.end());
  const address = { host: "127.0.0.1", port: 0 };
  const port = await listen(server, address, "a test", pino({ level: "silent" }));
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  const reusesConnection = async () => {
    const request = get({ ...address, port, agent });
    const [response] = await once(request, "response");
    await once(response.resume(), "end");
    await new Promise(setImmediate);
    return request.reusedSocket;
  };

  expect([await reusesConnection(), await reusesConnection()]).toEqual([false, true]);
  shedConnections(server);
  expect([await reusesConnection(), await reusesConnection()]).toEqual([true, false]);
  await close(server);
});
