# Each report's fields, and how it uses them, are read from its SQL in analyses/orders/marketing.
exposures:
  - name: basic_plan_customers
    type: dashboard
    description: Customers to offer the larger plan.
    owner: {name: marketing}
    depends_on: ["ref('ads_order_d')"]
    config:
      meta:
        fieldpact:
          query: basic_plan_customers
          criticality: medium
          approvers: ["@acme/marketing"]

  - name: gift_card_campaigns
    type: dashboard
    description: Which campaigns sell the smaller gift cards.
    owner: {name: marketing}
    depends_on: ["ref('ads_order_d')"]
    config:
      meta:
        fieldpact:
          query: gift_card_campaigns
          criticality: low
          approvers: ["@acme/marketing"]

  - name: charm_pricing
    type: dashboard
    description: The share of prices that end in .99, by campaign.
    owner: {name: marketing}
    depends_on: ["ref('ads_order_d')"]
    config:
      meta:
        fieldpact:
          query: charm_pricing
          criticality: low
          approvers: ["@acme/marketing"]

  - name: masked_order_feed
    type: dashboard
    description: Orders for the agency, with all but the first digit hidden.
    owner: {name: marketing}
    depends_on: ["ref('ads_order_d')"]
    config:
      meta:
        fieldpact:
          query: masked_order_feed
          criticality: low
          approvers: ["@acme/marketing"]

  - name: last_digit_raffle
    type: dashboard
    description: Draws a raffle group from each app order's last digit.
    owner: {name: marketing}
    depends_on: ["ref('ads_order_region_d')"]
    config:
      meta:
        fieldpact:
          query: last_digit_raffle
          criticality: low
          approvers: ["@acme/marketing"]

  - name: subscribers_by_price
    type: dashboard
    description: Subscribers at each price, by region.
    owner: {name: marketing}
    depends_on: ["ref('ads_order_region_d')"]
    config:
      meta:
        fieldpact:
          query: subscribers_by_price
          criticality: medium
          approvers: ["@acme/marketing"]

  - name: campaign_reach
    type: dashboard
    description: Customers who ordered under each campaign.
    owner: {name: marketing}
    depends_on: ["ref('ads_order_d')"]
    config:
      meta:
        fieldpact:
          query: campaign_reach
          criticality: low
          approvers: ["@acme/marketing"]
