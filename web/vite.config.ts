import { fileURLToPath } from "node:url";
import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { rerouteReact } from "./scripts/reroute-react.ts";

// The Host header is passed on unchanged, so that the server sees it agree with the Origin.
const server = { target: "http://127.0.0.1:7667", changeOrigin: false };

const src = fileURLToPath(new URL("src", import.meta.url));

export default defineConfig({
  plugins: [react(), tailwindcss(), rerouteReact()],
  resolve: { alias: { "@": src, "@ungap/structured-clone": `${src}/lib/structured-clone.ts` } },
  // The content security policy allows no data: fonts. A build empties dist, and public/.keep puts back
  // the file that lets Go embed the folder in a fresh clone.
  build: {
    // The oldest browsers, as index.html and the teacher's guide name them. Vite's default moves with its releases.
    target: ["safari16.4", "ios16.4", "firefox128", "chrome111"],
    assetsInlineLimit: 0,
    modulePreload: {
      polyfill: false,
      // A page's imports are fetched beside it. A dialog's are mostly there already, and listing them costs every load.
      resolveDependencies: (_, imports, { hostId }) => (hostId.includes("index") ? imports : []),
    },
    // The first load names every part that can be fetched on demand, so their names are short.
    rolldownOptions: { output: { chunkFileNames: "assets/[hash].js" } },
  },
  server: {
    host: "127.0.0.1",
    proxy: { "/api": server, "/ws": { ...server, ws: true }, "^/\\?(token|launch)=": server },
  },
});
