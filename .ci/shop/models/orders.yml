models:
  - name: orders
    config:
      meta:
        fieldpact:
          version: 1.0.0
          key: [order_id]
          owners: {semantic: "@acme/finance"}
    data_tests:
      - fieldpact.contract_holds
    columns:
      - name: is_paid
        description: We hold the customer's money for this order.
        config:
          meta:
            fieldpact:
              negative_examples:
                - {case: refunded order, when: "status = 'refunded'"}
