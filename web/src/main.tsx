import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import "@/lib/browser-key";
import "@/lib/keep-focus";
import "@/lib/translation/react-writes";
import { applyStoredTheme } from "@/lib/theme";
import { App } from "@/shell/router";
import "./styles.css";

applyStoredTheme();

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
}
