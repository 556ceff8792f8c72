"""The MkDocs plugin, which `plugins: [chops]` turns on."""
