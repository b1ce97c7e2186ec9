-- The subcommands of :Wirelint.
local graph = require('wirelint.graph')
local plan = require('wirelint.plan')
local server = require('wirelint.server')

local M = {}

---@type table<string, fun(argument: string)>
local subcommands = {
  fix = function()
    ---@diagnostic disable-next-line: assign-type-mismatch
    vim.lsp.buf.code_action({ context = { only = { 'source.fixAll.wirelint' }, diagnostics = {} }, apply = true })
  end,
  graph = graph.open_page,
  mermaid = graph.open_mermaid,
  new = plan.new_workflow,
  restart = server.restart,
}
local names = vim.fn.sort(vim.tbl_keys(subcommands))

---@param arguments string
function M.run(arguments)
  local name, rest = vim.trim(arguments):match('^(%S*)%s*(.*)$')
  if subcommands[name] then
    subcommands[name](rest)
  else
    server.complain(('there is no command `%s`; use one of %s'):format(name, table.concat(names, ', ')))
  end
end

---@param word string
---@param line string The command line up to the cursor.
---@return string[]
function M.complete(word, line)
  local name = line:match('^%s*%S+%s+(%S+)%s')
  if name then
    return name == 'graph' and vim.fn.getcompletion(word, 'file') or {}
  end
  return vim.tbl_filter(function(each)
    return vim.startswith(each, word)
  end, names)
end

return M
