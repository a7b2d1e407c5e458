import { defineConfig } from 'vite';

export default defineConfig({
  build: {
    outDir: '../dist/console',
    emptyOutDir: true,
    target: ['chrome123', 'firefox128', 'safari17.5'],
    // The content security policy takes fonts from the server only, so none may become a data: address.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    // "use client" in GraphiQL's dependencies means nothing without server components.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
    license: { fileName: 'licenses.md' },
  },
  resolve: { alias: { 'react-style-singleton': `${import.meta.dirname}/src/views/explorer/no-styles.ts` } },
  css: {
    postcss: {
      plugins: [
        {
          // GraphiQL embeds 400 kB of fonts, which the console's own replace.
          postcssPlugin: 'drop-embedded-fonts',
          AtRule: { 'font-face': (rule) => void (rule.toString().includes('url(data:') && rule.remove()) },
        },
      ],
    },
  },
  server: { proxy: { '^/(graphql|exports/|console.json)': { target: 'http://127.0.0.1:4000', ws: true } } },
});
