# Written by `npm run chart` from src/tools/install/roles.ts.

controller:
  - apiGroups: [rollouts.kruise.io]
    resources: [rollouts, batchreleases, trafficroutings, rollouthistories]
    verbs: [get, list, watch, patch]
  - apiGroups: [rollout.kusionstack.io]
    resources: [rollouts, rolloutstrategies, rolloutruns, scaleruns, traffictopologies, backendroutings]
    verbs: [get, list, watch, patch]
  - apiGroups: [sluice.dev]
    resources:
      [
        handovers,
        releases,
        rolloutguards,
        clusterrolloutguards,
        workloadprofiles,
        rolloutpolicies,
        clusterrolloutpolicies
      ]
    verbs: [get, list, watch, patch]
  - apiGroups: [rollouts.kruise.io]
    resources: [batchreleases, rollouthistories]
    verbs: [create, delete]
  - apiGroups: [rollout.kusionstack.io]
    resources: [rolloutruns, backendroutings]
    verbs: [create, delete]
  - apiGroups: [sluice.dev]
    resources: [releases]
    verbs: [create, delete]
  - apiGroups: [sluice.dev]
    resources: [releases]
    verbs: [override]
  - apiGroups: [apps]
    resources: [deployments, statefulsets, replicasets]
    verbs: [get, list, watch, patch, create, delete]
  - apiGroups: [apps.kusionstack.io]
    resources: [collasets]
    verbs: [get, list, watch, patch, create, delete]
  - apiGroups: [""]
    resources: [services]
    verbs: [get, list, watch, patch, create, delete]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [get, list, watch, patch, create, delete]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [backendtlspolicies, referencegrants]
    verbs: [get, list, watch, patch, create, delete]
  - apiGroups: [networking.istio.io]
    resources: [destinationrules]
    verbs: [get, list, watch, patch, create, delete]
  - apiGroups: [traefik.io]
    resources: [traefikservices]
    verbs: [get, list, watch, patch, create, delete]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [get, list, watch, patch, create, delete]
  - apiGroups: [rollouts.kruise.io]
    resources: [rollouts/status, batchreleases/status, trafficroutings/status, rollouthistories/status]
    verbs: [patch]
  - apiGroups: [rollout.kusionstack.io]
    resources:
      [
        rollouts/status,
        rolloutruns/status,
        scaleruns/status,
        traffictopologies/status,
        backendroutings/status
      ]
    verbs: [patch]
  - apiGroups: [sluice.dev]
    resources: [handovers/status, rolloutguards/status, clusterrolloutguards/status, workloadprofiles/status]
    verbs: [patch]
  - apiGroups: [rollouts.kruise.io]
    resources: [rollouts/finalizers, batchreleases/finalizers, trafficroutings/finalizers, rollouthistories/finalizers]
    verbs: [update]
  - apiGroups: [rollout.kusionstack.io]
    resources:
      [
        rollouts/finalizers,
        rolloutstrategies/finalizers,
        rolloutruns/finalizers,
        scaleruns/finalizers,
        traffictopologies/finalizers,
        backendroutings/finalizers
      ]
    verbs: [update]
  - apiGroups: [sluice.dev]
    resources:
      [
        handovers/finalizers,
        releases/finalizers,
        rolloutguards/finalizers,
        clusterrolloutguards/finalizers,
        workloadprofiles/finalizers,
        rolloutpolicies/finalizers,
        clusterrolloutpolicies/finalizers
      ]
    verbs: [update]
  - apiGroups: [apps]
    resources: [deployments/finalizers, statefulsets/finalizers]
    verbs: [update]
  - apiGroups: [apps.kruise.io]
    resources: [clonesets/finalizers, statefulsets/finalizers]
    verbs: [update]
  - apiGroups: [apps]
    resources: [daemonsets]
    verbs: [get, list, watch, patch]
  - apiGroups: [apps.kruise.io]
    resources: [clonesets, statefulsets, daemonsets]
    verbs: [get, list, watch, patch]
  - apiGroups: [apps.kusionstack.io]
    resources: [poddecorations]
    verbs: [get, list, watch, patch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, patch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [httproutes, grpcroutes]
    verbs: [get, list, watch, patch]
  - apiGroups: [networking.istio.io]
    resources: [virtualservices]
    verbs: [get, list, watch, patch]
  - apiGroups: [traefik.io]
    resources: [ingressroutes]
    verbs: [get, list, watch, patch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [tlsroutes, tcproutes, udproutes]
    verbs: [get, list, watch]
  - apiGroups: [traefik.io]
    resources: [ingressroutetcps, ingressrouteudps]
    verbs: [get, list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [ingressclasses]
    verbs: [get, list, watch]
  - apiGroups: [elbv2.k8s.aws]
    resources: [targetgroupbindings]
    verbs: [get, list, watch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  - apiGroups: [apps]
    resources: [controllerrevisions]
    verbs: [get, list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [get, list, watch]
  - apiGroups: [apps]
    resources: [statefulsets/status]
    verbs: [patch]
  - apiGroups: [apps.kruise.io]
    resources: [clonesets/status, statefulsets/status]
    verbs: [patch]
  - apiGroups: [apps]
    resources: [controllerrevisions]
    verbs: [create]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch, create]
  - apiGroups: [""]
    resources: [events, pods/eviction]
    verbs: [create]
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations]
    verbs: [get, list]
guardSecrets:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get]
home:
  - apiGroups: [""]
    resources: [configmaps, secrets]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [rollouts.kruise.io]
    resources: [rollouts]
    verbs: [create]
  - apiGroups: [sluice.dev]
    resources: [rolloutguards]
    verbs: [create]
users:
  viewer:
    - apiGroups: [rollouts.kruise.io]
      resources: [rollouts, batchreleases, trafficroutings, rollouthistories]
      verbs: [get, list, watch]
    - apiGroups: [rollout.kusionstack.io]
      resources: [rollouts, rolloutstrategies, rolloutruns, scaleruns, traffictopologies, backendroutings]
      verbs: [get, list, watch]
    - apiGroups: [sluice.dev]
      resources:
        [
          handovers,
          releases,
          rolloutguards,
          clusterrolloutguards,
          workloadprofiles,
          rolloutpolicies,
          clusterrolloutpolicies
        ]
      verbs: [get, list, watch]
    - apiGroups: [apps]
      resources: [deployments, statefulsets, replicasets, daemonsets, controllerrevisions]
      verbs: [get, list, watch]
    - apiGroups: [apps.kusionstack.io]
      resources: [collasets, poddecorations]
      verbs: [get, list, watch]
    - apiGroups: [""]
      resources: [services, pods, namespaces, events]
      verbs: [get, list, watch]
    - apiGroups: [autoscaling]
      resources: [horizontalpodautoscalers]
      verbs: [get, list, watch]
    - apiGroups: [gateway.networking.k8s.io]
      resources: [backendtlspolicies, referencegrants, httproutes, grpcroutes, tlsroutes, tcproutes, udproutes]
      verbs: [get, list, watch]
    - apiGroups: [networking.istio.io]
      resources: [destinationrules, virtualservices]
      verbs: [get, list, watch]
    - apiGroups: [traefik.io]
      resources: [traefikservices, ingressroutes, ingressroutetcps, ingressrouteudps]
      verbs: [get, list, watch]
    - apiGroups: [networking.k8s.io]
      resources: [ingresses, ingressclasses]
      verbs: [get, list, watch]
    - apiGroups: [apps.kruise.io]
      resources: [clonesets, statefulsets, daemonsets]
      verbs: [get, list, watch]
    - apiGroups: [elbv2.k8s.aws]
      resources: [targetgroupbindings]
      verbs: [get, list, watch]
    - apiGroups: [apiextensions.k8s.io]
      resources: [customresourcedefinitions]
      verbs: [get, list, watch]
    - apiGroups: [discovery.k8s.io]
      resources: [endpointslices]
      verbs: [get, list, watch]
  approver:
    - apiGroups: [rollouts.kruise.io]
      resources: [rollouts, batchreleases, trafficroutings, rollouthistories]
      verbs: [get, list, watch]
    - apiGroups: [rollout.kusionstack.io]
      resources: [rollouts, rolloutstrategies, rolloutruns, scaleruns, traffictopologies, backendroutings]
      verbs: [get, list, watch]
    - apiGroups: [sluice.dev]
      resources:
        [
          handovers,
          releases,
          rolloutguards,
          clusterrolloutguards,
          workloadprofiles,
          rolloutpolicies,
          clusterrolloutpolicies
        ]
      verbs: [get, list, watch]
    - apiGroups: [apps]
      resources: [deployments, statefulsets, replicasets, daemonsets, controllerrevisions]
      verbs: [get, list, watch]
    - apiGroups: [apps.kusionstack.io]
      resources: [collasets, poddecorations]
      verbs: [get, list, watch]
    - apiGroups: [""]
      resources: [services, pods, namespaces, events]
      verbs: [get, list, watch]
    - apiGroups: [autoscaling]
      resources: [horizontalpodautoscalers]
      verbs: [get, list, watch]
    - apiGroups: [gateway.networking.k8s.io]
      resources: [backendtlspolicies, referencegrants, httproutes, grpcroutes, tlsroutes, tcproutes, udproutes]
      verbs: [get, list, watch]
    - apiGroups: [networking.istio.io]
      resources: [destinationrules, virtualservices]
      verbs: [get, list, watch]
    - apiGroups: [traefik.io]
      resources: [traefikservices, ingressroutes, ingressroutetcps, ingressrouteudps]
      verbs: [get, list, watch]
    - apiGroups: [networking.k8s.io]
      resources: [ingresses, ingressclasses]
      verbs: [get, list, watch]
    - apiGroups: [apps.kruise.io]
      resources: [clonesets, statefulsets, daemonsets]
      verbs: [get, list, watch]
    - apiGroups: [elbv2.k8s.aws]
      resources: [targetgroupbindings]
      verbs: [get, list, watch]
    - apiGroups: [apiextensions.k8s.io]
      resources: [customresourcedefinitions]
      verbs: [get, list, watch]
    - apiGroups: [discovery.k8s.io]
      resources: [endpointslices]
      verbs: [get, list, watch]
    - apiGroups: [sluice.dev]
      resources: [releases]
      verbs: [patch, approve, abort]
  overrider:
    - apiGroups: [rollouts.kruise.io]
      resources: [rollouts, batchreleases, trafficroutings, rollouthistories]
      verbs: [get, list, watch]
    - apiGroups: [rollout.kusionstack.io]
      resources: [rollouts, rolloutstrategies, rolloutruns, scaleruns, traffictopologies, backendroutings]
      verbs: [get, list, watch]
    - apiGroups: [sluice.dev]
      resources:
        [
          handovers,
          releases,
          rolloutguards,
          clusterrolloutguards,
          workloadprofiles,
          rolloutpolicies,
          clusterrolloutpolicies
        ]
      verbs: [get, list, watch]
    - apiGroups: [apps]
      resources: [deployments, statefulsets, replicasets, daemonsets, controllerrevisions]
      verbs: [get, list, watch]
    - apiGroups: [apps.kusionstack.io]
      resources: [collasets, poddecorations]
      verbs: [get, list, watch]
    - apiGroups: [""]
      resources: [services, pods, namespaces, events]
      verbs: [get, list, watch]
    - apiGroups: [autoscaling]
      resources: [horizontalpodautoscalers]
      verbs: [get, list, watch]
    - apiGroups: [gateway.networking.k8s.io]
      resources: [backendtlspolicies, referencegrants, httproutes, grpcroutes, tlsroutes, tcproutes, udproutes]
      verbs: [get, list, watch]
    - apiGroups: [networking.istio.io]
      resources: [destinationrules, virtualservices]
      verbs: [get, list, watch]
    - apiGroups: [traefik.io]
      resources: [traefikservices, ingressroutes, ingressroutetcps, ingressrouteudps]
      verbs: [get, list, watch]
    - apiGroups: [networking.k8s.io]
      resources: [ingresses, ingressclasses]
      verbs: [get, list, watch]
    - apiGroups: [apps.kruise.io]
      resources: [clonesets, statefulsets, daemonsets]
      verbs: [get, list, watch]
    - apiGroups: [elbv2.k8s.aws]
      resources: [targetgroupbindings]
      verbs: [get, list, watch]
    - apiGroups: [apiextensions.k8s.io]
      resources: [customresourcedefinitions]
      verbs: [get, list, watch]
    - apiGroups: [discovery.k8s.io]
      resources: [endpointslices]
      verbs: [get, list, watch]
    - apiGroups: [sluice.dev]
      resources: [releases]
      verbs: [patch, approve, abort, override]
  author:
    - apiGroups: [rollouts.kruise.io]
      resources: [rollouts, batchreleases, trafficroutings, rollouthistories]
      verbs: [get, list, watch]
    - apiGroups: [rollout.kusionstack.io]
      resources: [rollouts, rolloutstrategies, rolloutruns, scaleruns, traffictopologies, backendroutings]
      verbs: [get, list, watch]
    - apiGroups: [sluice.dev]
      resources:
        [
          handovers,
          releases,
          rolloutguards,
          clusterrolloutguards,
          workloadprofiles,
          rolloutpolicies,
          clusterrolloutpolicies
        ]
      verbs: [get, list, watch]
    - apiGroups: [apps]
      resources: [deployments, statefulsets, replicasets, daemonsets, controllerrevisions]
      verbs: [get, list, watch]
    - apiGroups: [apps.kusionstack.io]
      resources: [collasets, poddecorations]
      verbs: [get, list, watch]
    - apiGroups: [""]
      resources: [services, pods, namespaces, events]
      verbs: [get, list, watch]
    - apiGroups: [autoscaling]
      resources: [horizontalpodautoscalers]
      verbs: [get, list, watch]
    - apiGroups: [gateway.networking.k8s.io]
      resources: [backendtlspolicies, referencegrants, httproutes, grpcroutes, tlsroutes, tcproutes, udproutes]
      verbs: [get, list, watch]
    - apiGroups: [networking.istio.io]
      resources: [destinationrules, virtualservices]
      verbs: [get, list, watch]
    - apiGroups: [traefik.io]
      resources: [traefikservices, ingressroutes, ingressroutetcps, ingressrouteudps]
      verbs: [get, list, watch]
    - apiGroups: [networking.k8s.io]
      resources: [ingresses, ingressclasses]
      verbs: [get, list, watch]
    - apiGroups: [apps.kruise.io]
      resources: [clonesets, statefulsets, daemonsets]
      verbs: [get, list, watch]
    - apiGroups: [elbv2.k8s.aws]
      resources: [targetgroupbindings]
      verbs: [get, list, watch]
    - apiGroups: [apiextensions.k8s.io]
      resources: [customresourcedefinitions]
      verbs: [get, list, watch]
    - apiGroups: [discovery.k8s.io]
      resources: [endpointslices]
      verbs: [get, list, watch]
    - apiGroups: [rollouts.kruise.io]
      resources: [rollouts, batchreleases, trafficroutings, rollouthistories]
      verbs: [create, update, patch, delete]
    - apiGroups: [rollout.kusionstack.io]
      resources: [rollouts, rolloutstrategies, rolloutruns, scaleruns, traffictopologies, backendroutings]
      verbs: [create, update, patch, delete]
    - apiGroups: [sluice.dev]
      resources: [handovers, rolloutguards, rolloutpolicies]
      verbs: [create, update, patch, delete]
main:
  controller:
    - apiGroups: [apiextensions.k8s.io]
      resources: [customresourcedefinitions]
      resourceNames:
        [
          rollouts.rollouts.kruise.io,
          batchreleases.rollouts.kruise.io,
          trafficroutings.rollouts.kruise.io,
          rollouthistories.rollouts.kruise.io,
          rollouts.rollout.kusionstack.io,
          rolloutstrategies.rollout.kusionstack.io,
          rolloutruns.rollout.kusionstack.io,
          scaleruns.rollout.kusionstack.io,
          traffictopologies.rollout.kusionstack.io,
          backendroutings.rollout.kusionstack.io,
          handovers.sluice.dev,
          releases.sluice.dev,
          rolloutguards.sluice.dev,
          clusterrolloutguards.sluice.dev,
          workloadprofiles.sluice.dev,
          rolloutpolicies.sluice.dev,
          clusterrolloutpolicies.sluice.dev
        ]
      verbs: [patch, create]
    - apiGroups: [admissionregistration.k8s.io]
      resources: [validatingadmissionpolicies]
      resourceNames:
        [
          sluice-deployments-in-batches,
          sluice-classes,
          sluice-releases,
          sluice-signatures,
          sluice-detaching,
          sluice-remade,
          sluice-selected-workloads,
          sluice-selected-namespaces
        ]
      verbs: [get, list, watch, patch, create, delete]
    - apiGroups: [admissionregistration.k8s.io]
      resources: [validatingadmissionpolicybindings]
      resourceNames:
        [
          sluice-deployments-in-batches,
          sluice-classes,
          sluice-releases,
          sluice-signatures,
          sluice-detaching,
          sluice-remade,
          sluice-selected-workloads,
          sluice-selected-namespaces
        ]
      verbs: [get, list, watch, patch, create, delete]
    - apiGroups: [admissionregistration.k8s.io]
      resources: [mutatingwebhookconfigurations]
      resourceNames: [kruise-rollout-mutating-webhook-configuration, sluice-profiles]
      verbs: [get, list, watch, patch, create, delete]
    - apiGroups: [admissionregistration.k8s.io]
      resources: [validatingwebhookconfigurations]
      resourceNames: [kruise-rollout-validating-webhook-configuration]
      verbs: [get, list, watch, patch, create, delete]
    - apiGroups: [admissionregistration.k8s.io]
      resources: [mutatingadmissionpolicies]
      resourceNames: [sluice-hold, sluice-hold-selected]
      verbs: [get, list, watch, patch, create, delete]
    - apiGroups: [admissionregistration.k8s.io]
      resources: [mutatingadmissionpolicybindings]
      resourceNames: [sluice-hold, sluice-hold-with-policy, sluice-hold-selected]
      verbs: [get, list, watch, patch, create, delete]
  home:
    - apiGroups: [""]
      resources: [secrets]
      resourceNames: [kruise-rollout-webhook-certs]
      verbs: [update]
    - apiGroups: [coordination.k8s.io]
      resources: [leases]
      resourceNames: [71ddec2c.kruise.io]
      verbs: [get, list, watch, update]
shard:
  controller:
    - apiGroups: [admissionregistration.k8s.io]
      resources: [validatingadmissionpolicies]
      resourceNames:
        [
          sluice-releases.SHARD,
          sluice-signatures.SHARD,
          sluice-detaching.SHARD,
          sluice-remade.SHARD,
          sluice-selected-workloads.SHARD,
          sluice-selected-namespaces.SHARD
        ]
      verbs: [get, list, watch, patch, create, delete]
    - apiGroups: [admissionregistration.k8s.io]
      resources: [validatingadmissionpolicybindings]
      resourceNames:
        [
          sluice-releases.SHARD,
          sluice-signatures.SHARD,
          sluice-detaching.SHARD,
          sluice-remade.SHARD,
          sluice-selected-workloads.SHARD,
          sluice-selected-namespaces.SHARD
        ]
      verbs: [get, list, watch, patch, create, delete]
    - apiGroups: [admissionregistration.k8s.io]
      resources: [mutatingwebhookconfigurations]
      resourceNames: [sluice-hooks.SHARD, sluice-profiles.SHARD]
      verbs: [get, list, watch, patch, create, delete]
    - apiGroups: [admissionregistration.k8s.io]
      resources: [validatingwebhookconfigurations]
      resourceNames: [sluice-hooks.SHARD]
      verbs: [get, list, watch, patch, create, delete]
    - apiGroups: [admissionregistration.k8s.io]
      resources: [mutatingadmissionpolicies]
      resourceNames: [sluice-hold.SHARD, sluice-hold-selected.SHARD]
      verbs: [get, list, watch, patch, create, delete]
    - apiGroups: [admissionregistration.k8s.io]
      resources: [mutatingadmissionpolicybindings]
      resourceNames: [sluice-hold.SHARD, sluice-hold-with-policy.SHARD, sluice-hold-selected.SHARD]
      verbs: [get, list, watch, patch, create, delete]
  home:
    - apiGroups: [""]
      resources: [secrets]
      resourceNames: [sluice-certs.SHARD]
      verbs: [update]
    - apiGroups: [coordination.k8s.io]
      resources: [leases]
      resourceNames: [sluice.SHARD]
      verbs: [get, list, watch, update]
