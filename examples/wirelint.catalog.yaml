# What each node type takes and gives. wirelint finds this file by its name.
nodes:
  http-get:
    description: Fetch a URL.
    inputs:
      url: string
    outputs:
      response: object
  web-search:
    description: Search the web.
    inputs:
      query: string
      limit: {type: integer, default: 10, minimum: 1, maximum: 50}
    outputs:
      hits:
        type: array
        items:
          properties:
            title: {type: string}
            url: {type: string}
            snippet: {type: string}
  llm:
    description: Ask a language model.
    inputs:
      prompt: string
      temperature: {type: number, default: 0.7}
    outputs:
      text: string
  review:
    description: Ask a person to approve a draft.
    inputs:
      draft: string
    outputs: {}
    actions: [approve, revise]
  send-email:
    inputs:
      to: string
      subject: string
      body: string
    outputs:
      message_id: string
