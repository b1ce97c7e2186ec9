// Times AWS's language service, which is a library: parsing and validating, after each of some edits.
// Usage: node aws_service.js FILE OFFSET EDITS. Prints the CPU milliseconds of each edit, as JSON.
const { readFileSync } = require("node:fs");
const { getLanguageService, TextDocument } = require("amazon-states-language-service");

async function main(file, offset, edits) {
  const text = readFileSync(file, "utf8");
  const service = getLanguageService({});
  const costs = [];
  for (let version = 1; version <= edits + 1; version++) {
    const typed = text.slice(0, offset) + "x".repeat(version) + text.slice(offset);
    const before = process.cpuUsage();
    const document = TextDocument.create(`file://${file}`, "json", version, typed);
    const diagnostics = await service.doValidation(document, service.parseJSONDocument(document));
    const { user, system } = process.cpuUsage(before);
    if (!diagnostics.length) throw new Error("the service reported nothing for a faulty document");
    costs.push((user + system) / 1000);
  }
  console.log(JSON.stringify(costs.slice(1)));
}

main(process.argv[2], Number(process.argv[3]), Number(process.argv[4]));
