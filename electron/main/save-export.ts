import { basename, dirname, join } from "node:path";
import { app, type BrowserWindow, dialog } from "electron";

let lastFolder: string | undefined;

/** The window only suggests a name. Undefined if the user chose no file. */
export async function chooseExportFile(window: BrowserWindow, fileName: string): Promise<string | undefined> {
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    title: "Export",
    defaultPath: join(lastFolder ?? app.getPath("downloads"), basename(fileName)),
    properties: ["createDirectory", "showOverwriteConfirmation"],
  });
  if (canceled) return undefined;
  lastFolder = dirname(filePath);
  return filePath;
}
