import { request } from "./api";
import { saveFile } from "./browser";
import { report } from "./notify";

/** Fetches first, so that a refusal is shown as one and not saved as the file. */
export const download = (url: string, name: string) =>
  request("GET", url, undefined, { keepsPage: true })
    .then((response) => response.blob())
    .then((content) => saveFile(name, content))
    .catch(report);
