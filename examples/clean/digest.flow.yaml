# Summarises each search hit, and redrafts until a person approves.
name: digest
inputs:
  topic: string
  recipient: string
nodes:
  - id: search
    type: web-search
    params: {limit: 5}
    io_map: {query: $.inputs.topic}
  - id: each
    type: scatter_gather
    scatter:
      input: $.search.outputs.hits
      itemVariable: hit
      steps:
        - id: summarise
          type: llm
          params:
            prompt: "Summarise ${hit.title}: ${hit.snippet}"
    gather: {operation: collect, outputVariable: summaries}
  - id: compose
    type: llm
    params:
      prompt: Write a digest of ${each.summaries[*].text}
  - id: approval
    type: review
  - id: send
    type: send-email
    params:
      subject: Your digest on ${inputs.topic}
    input_mappings: {to: recipient, body: draft}
mappings:
  compose:
    output_mappings: {text: draft}
edges:
  - {from: START, to: search}
  - {from: search, to: each}
  - {from: each, to: compose}
  - {from: compose, to: approval}
  - {from: approval, to: compose, action: revise}
  - {from: approval, to: send, action: approve}
  - {from: send, to: END}
outputs:
  message: $.send.outputs.message_id
