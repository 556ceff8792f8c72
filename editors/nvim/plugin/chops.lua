if vim.g.loaded_chops or vim.fn.has('nvim-0.11') == 0 then
  return
end
vim.g.loaded_chops = true

local function command(name, action, opts)
  vim.api.nvim_create_user_command(name, function(call)
    require('chops')[action](call.args ~= '' and call.args or nil)
  end, opts)
end

command('ChopsSearch', 'search', { nargs = '*', desc = 'Search the docs' })
command('ChopsExplain', 'explain', { nargs = '*', desc = "Explain this page's rank" })
command('ChopsEval', 'eval', { desc = 'List the labelled queries that fail' })
command('ChopsAddQuery', 'add_query', { nargs = '*', desc = 'Add a labelled query for this page' })

-- Not `on_attach`, which would displace one that the user has set for all servers.
vim.api.nvim_create_autocmd('LspAttach', {
  group = vim.api.nvim_create_augroup('chops', {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'chops' then
      require('chops.lenses').enable(event.buf)
      require('chops.saving').watch(client)
    end
  end,
})
