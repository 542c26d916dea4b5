// The entry of the utility process. A message from main is an order, or brings a port to a window.
import { EngineService } from "../host/engine-service.ts";

const service = new EngineService();

process.parentPort.on("message", ({ data, ports: [port] }) => {
  if (!port) return service.obey(data);
  const stop = service.serve({
    post: (message) => port.postMessage(message),
    on: (listener) => void port.on("message", (event) => listener(event.data)),
  });
  port.on("close", stop).start();
});
service.engine.on("wantsOpened", (path) => process.parentPort.postMessage(path));
