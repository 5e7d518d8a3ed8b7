apiVersion: apps/v1
kind: Deployment
metadata:
  name: radiald
spec:
  # No replicas: the autoscaler owns the number, and each apply would reset it.
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # The pause before SIGTERM, --timeout, and time to send the last replies.
      terminationGracePeriodSeconds: 50
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: radiald
      # The files that requests name as source:NAME. A ConfigMap holds 1 MiB at most, so put a
      # volume of your own in its place for more.
      volumes:
        - name: sources
          configMap:
            name: radiald-sources
            optional: true
      containers:
        - name: radiald
          image: radiald:local
          ports:
            - name: http
              containerPort: 8080
          args: [serve, --sources, /srv/sources]
          volumeMounts:
            - name: sources
              mountPath: /srv/sources
              readOnly: true
          # Settings by their RADIALD_ names. The Secret holds RADIALD_TOKEN or RADIALD_SIGNING_KEY,
          # and no pod starts without it.
          envFrom:
            - configMapRef:
                name: radiald
                optional: true
            - secretRef:
                name: radiald
          # --workers follows the CPU limit, and --memory is half of the memory limit.
          resources:
            requests:
              cpu: "2"
              memory: 4Gi
            limits:
              cpu: "2"
              memory: 4Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          startupProbe:
            httpGet:
              path: /readyz
              port: http
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet:
              path: /readyz
              port: http
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          livenessProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            # Nodes go on sending requests for a moment after a pod is told to stop.
            preStop:
              exec:
                command: [sleep, "5"]
