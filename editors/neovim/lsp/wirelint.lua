---@type vim.lsp.Config
return {
  cmd = { 'wirelint-lsp', '--stdio' },
  filetypes = { 'json', 'jsonc', 'yaml' },
  root_markers = { 'wirelint.toml', '.git' },
  on_exit = vim.schedule_wrap(function(_, _, client_id)
    require('wirelint.server').on_exit(client_id)
  end),
  handlers = {
    ['wirelint/status'] = function(_, status, context)
      require('wirelint.status').receive(status, context.client_id)
    end,
  },
}
