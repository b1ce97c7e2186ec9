-- A new workflow from a description: the planner's quick form, into a buffer that is not yet written.
local server = require('wirelint.server')

local M = {}

local DIALECTS = { 'flow', 'akd', 'pflow' }

---@return string
local function current_folder()
  local name = vim.api.nvim_buf_get_name(0)
  return vim.bo.buftype == '' and name ~= '' and vim.fs.dirname(name) or vim.fn.getcwd()
end

---@param folder string
---@param suffix string
---@return string
local function free_path(folder, suffix)
  local path, number = vim.fs.joinpath(folder, 'workflow' .. suffix), 1
  while vim.uv.fs_lstat(path) or vim.fn.bufexists(path) == 1 do
    number = number + 1
    path = vim.fs.joinpath(folder, ('workflow-%d%s'):format(number, suffix))
  end
  return path
end

---@param folder string
---@param planned { text: string, language: string, dialect: string }
local function show(folder, planned)
  local buffer = vim.fn.bufadd(free_path(folder, ('.%s.%s'):format(planned.dialect, planned.language)))
  vim.fn.bufload(buffer)
  vim.bo[buffer].buflisted = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(planned.text, '\n', { trimempty = true }))
  -- The plan comes at any moment, and must not take the keys of someone who is typing.
  vim.api.nvim_open_win(buffer, vim.api.nvim_get_mode().mode == 'n', { split = 'above' })
end

---@param folder string
---@param description string
local function plan(folder, description)
  vim.ui.select(DIALECTS, { prompt = 'Dialect of the new workflow' }, function(dialect)
    local client = dialect and server.client({ attach = false })
    if client then
      vim.notify('wirelint: planning the workflow…')
      local wish = { description = description, dialect = dialect, uri = vim.uri_from_fname(folder) }
      local params = { command = 'wirelint.plan', arguments = { wish } }
      server.request(client, 'workspace/executeCommand', params, function(planned)
        show(folder, planned)
      end)
    end
  end)
end

---@param description string Asked for if it is empty.
function M.new_workflow(description)
  local folder = current_folder()
  if description ~= '' then
    return plan(folder, description)
  end
  vim.ui.input({ prompt = 'What should the workflow do? ' }, function(answer)
    if answer and vim.trim(answer) ~= '' then
      plan(folder, answer)
    end
  end)
end

return M
