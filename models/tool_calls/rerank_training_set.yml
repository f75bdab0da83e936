models:
  - name: rerank_training_set
    description: The positive and negative labels, as the daily training job reads them.
    config:
      materialized: table  # a view would show labels that failed their tests
      meta:
        fieldpact:
          version: 1.0.0
          grain: one row per call that has a positive or negative label
          key: [label_id]
          owners: {producer: "@acme/tool-data", semantic: "@acme/search-ml"}
          requires: {tool_call_events: ">=2.1,<3"}
    data_tests:
      - fieldpact.contract_holds:
          name: rerank_training_set_contract_holds
