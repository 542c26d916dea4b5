import { hasProgram, outputOf, SetupError, setUp } from "./system.mjs";

export const hasDisplay = process.platform !== "linux" || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

const LIBRARIES = ["libgtk-3-0", "libnss3", "libasound2", "libgbm1"];

function install(packages) {
  if (process.getuid?.() !== 0 || !hasProgram("apt-get")) {
    throw new SetupError(
      `system packages are missing. On Debian or Ubuntu, run: sudo apt-get install ${packages.join(" ")}`,
    );
  }
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  setUp("updating the package lists", ["apt-get", "update", "-qq"], { env });
  setUp(`installing ${packages.join(", ")}`, ["apt-get", "install", "-qqy", ...packages], { env });
}

/** Makes sure that Electron can open a window, and returns the command to run. */
export function withDisplay(command, electron) {
  if (process.platform !== "linux") return command;
  const missing = [
    ...(outputOf(["ldd", electron]).includes("not found") ? LIBRARIES : []),
    ...(hasDisplay || (hasProgram("xvfb-run") && hasProgram("xauth")) ? [] : ["xvfb", "xauth"]),
  ];
  if (missing.length > 0) install(missing);
  if (hasDisplay) return command;
  console.error("turnscope: there is no display, so windows open on a virtual one");
  return ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1200x24", ...command];
}
