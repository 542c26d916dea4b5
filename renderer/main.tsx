import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./ui/theme.css";
import { createRoot } from "react-dom/client";
import { App } from "./app/app.tsx";
import { listenForCommands } from "./app/commands.ts";
import { connect } from "./engine/connection.ts";
import { keepArrangements } from "./state/arrangements.ts";

await connect();
keepArrangements();
listenForCommands();
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
