// The one script of every page of the dashboard.
import "./live";
import "./forms";
import "./viewer";
import { startEditor } from "./editor";

const editor = document.querySelector<HTMLFormElement>("form#editor");
if (editor) startEditor(editor);
