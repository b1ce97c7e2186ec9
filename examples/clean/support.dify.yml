# Answers a customer from the order service or from the help pages, and remembers what was asked.
app:
  mode: advanced-chat
  name: Support
kind: app
version: 0.3.1
workflow:
  environment_variables:
  - {name: ORDERS_URL, value_type: string, value: 'https://orders.example'}
  conversation_variables:
  - id: 0b6f3c1e-52d4-4a8e-9c37-e1f0a9d2b845
    name: questions
    value_type: array[string]
    value: []
  graph:
    nodes:
    - id: '1001'
      data:
        type: start
        title: Start
        variables:
        - {variable: customer, label: Customer number, type: text-input, required: true}
    - id: '1002'
      data:
        type: question-classifier
        title: Sort
        query_variable_selector: [sys, query]
        classes:
        - {id: '1', name: About an order}
        - {id: '2', name: Anything else}
    - id: '1003'
      data:
        type: http-request
        title: Fetch orders
        method: get
        url: '{{#env.ORDERS_URL#}}/customers/{{#1001.customer#}}'
        error_strategy: fail-branch
    - id: '1004'
      data:
        type: template-transform
        title: Explain outage
        template: 'The order service is down: {{ reason }}'
        variables:
        - variable: reason
          value_selector: ['1003', error_message]
    - id: '1005'
      data:
        type: knowledge-retrieval
        title: Search help
        query_variable_selector: [sys, query]
    - id: '1006'
      data:
        type: template-transform
        title: List pages
        template: '{% for page in pages %}{{ page.content }} {% endfor %}'
        variables:
        - variable: pages
          value_selector: ['1005', result]
    - id: '1007'
      data:
        type: variable-aggregator
        title: Facts
        output_type: string
        variables:
        - ['1003', body]
        - ['1004', output]
        - ['1006', output]
    - id: '1008'
      data:
        type: llm
        title: Write reply
        prompt_template:
        - role: system
          text: 'Answer from these facts: {{#1007.output#}}'
        - role: user
          text: '{{#sys.query#}}'
    - id: '1009'
      data:
        type: assigner
        title: Remember
        version: '2'
        items:
        - variable_selector: [conversation, questions]
          operation: append
          input_type: variable
          value: [sys, query]
    - id: '1010'
      data:
        type: answer
        title: Reply
        answer: '{{#1008.text#}}'
    edges:
    - {source: '1001', target: '1002'}
    - {source: '1001', target: '1009'}
    - {source: '1002', sourceHandle: '1', target: '1003'}
    - {source: '1002', sourceHandle: '2', target: '1005'}
    - {source: '1003', sourceHandle: source, target: '1007'}
    - {source: '1003', sourceHandle: fail-branch, target: '1004'}
    - {source: '1004', target: '1007'}
    - {source: '1005', target: '1006'}
    - {source: '1006', target: '1007'}
    - {source: '1007', target: '1008'}
    - {source: '1008', target: '1010'}
    - {source: '1009', target: '1010'}
