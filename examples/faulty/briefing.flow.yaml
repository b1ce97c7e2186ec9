# A morning briefing with four wiring mistakes. A schema validator accepts it.
name: morning-briefing
inputs:
  city: string
  recipient: string
nodes:
  - id: weather
    type: http-get
    params:
      url: https://weather.example.com/${inputs.city}
  - id: traffic
    type: http-get
    params:
      url: https://traffic.example.com/${inputs.city}
  - id: news
    type: web-search
    params:
      query: ${inputs.city} news today
  - id: write
    type: llm
    params:
      prompt: >
        Write a briefing from ${weather.response} and ${traffic.response}.
        Lead with ${news.hits[0].titel}.
  - id: translate
    type: llm
    params:
      prompt: Translate into French. ${write.text}
  - id: send
    type: send-email
    io_map:
      to: $.inputs.recipient
      subject: $.news.outputs.hits
      body: $.write.outputs.text
edges:
  - {from: START, to: weather}
  - {from: START, to: traffic}
  - {from: START, to: news}
  - {from: weather, to: write}
  - {from: traffic, to: write}
  - {from: news, to: write}
  - {from: write, to: send}
  - {from: send, to: END}
