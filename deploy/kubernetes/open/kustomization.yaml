# Leaves the Secret out, so that whoever can reach the Service can use the API.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target:
      kind: Deployment
      name: radiald
    patch: |
      - op: test
        path: /spec/template/spec/containers/0/envFrom/1/secretRef/name
        value: radiald
      - op: remove
        path: /spec/template/spec/containers/0/envFrom/1
