# Four ranks of examples/ConjugateGradient.java, one in each pod. docs/kubernetes.md explains it.
apiVersion: v1
kind: Secret
metadata:
  name: solver
stringData:
  key: "" # Fill it in as you apply this file. The job refuses to start with an empty one.
---
# Gives the pods the names solver-0.solver, solver-1.solver and so on.
apiVersion: v1
kind: Service
metadata:
  name: solver
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    job-name: solver
---
apiVersion: batch/v1
kind: Job
metadata:
  name: solver
spec:
  completionMode: Indexed # sets JOB_COMPLETION_INDEX, which is the rank
  completions: 4
  parallelism: 4
  backoffLimit: 0 # the first failure ends all pods
  template:
    spec:
      subdomain: solver
      restartPolicy: Never
      enableServiceLinks: false
      containers:
        - name: rank
          image: solver:1 # yours, with a JDK 25 and /srv/solver
          command:
            - java
            - --enable-native-access=ALL-UNNAMED
            - -XX:+UseG1GC
            - -cp
            - /srv/solver/lib/*:/srv/solver/classes
            - ConjugateGradient
          args: ["50"]
          env:
            - name: JMPI_RENDEZVOUS
              value: solver-0.solver:29500
            - name: JMPI_SIZE
              value: "4"
            - name: JMPI_FABRIC_CONNECT_TIMEOUT # seconds for all pods to be scheduled and to pull the image
              value: "600"
            - name: JMPI_KEY
              valueFrom:
                secretKeyRef:
                  name: solver
                  key: key
          resources:
            requests:
              cpu: "1"
              memory: 1Gi
