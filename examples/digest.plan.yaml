# wirelint build examples/digest.plan.yaml
goal: Mail a reviewed digest of the news on sea ice.
nodes:
  - type: web-search
    inputs: {query: sea ice, limit: 5}
  - type: llm
    inputs: {prompt: "Summarise these: ${web-search_1.hits}"}
  - type: llm
    inputs: {prompt: "Write a subject line for: ${llm_1.text}"}
  - type: review
    sources: {draft: llm_1.text}
  - type: send-email
    sources: {subject: llm_2.text, body: llm_1.text}
