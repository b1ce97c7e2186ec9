-- Keeps b:wirelint_dialect, for status lines.
local M = {}

---@param status { uri: string, dialect: string|vim.NIL|nil }
---@param client_id integer
function M.receive(status, client_id)
  local client = vim.lsp.get_client_by_id(client_id)
  for buffer in pairs(client and client.attached_buffers or {}) do
    if vim.api.nvim_buf_is_loaded(buffer) and vim.uri_from_bufnr(buffer) == status.uri then
      vim.b[buffer].wirelint_dialect = type(status.dialect) == 'string' and status.dialect or nil
      vim.cmd.redrawstatus({ bang = true })
    end
  end
end

return M
