// The signatures of the part of Unity that the package uses, as its scripting reference gives them.
// The components compile against these, and are never run.
#if UNITY_2021_3_OR_NEWER
#pragma warning disable CA1716, CA1708, CA1711, CA1822, CA1710
using System;

namespace UnityEngine
{
    public class Object
    {
        public string name { get; set; }
        public static T Instantiate<T>(T original) where T : Object => throw new NotSupportedException();
        public static void Destroy(Object obj, float t = 0) => throw new NotSupportedException();
    }

    public sealed class GameObject : Object { }

    public class Component : Object
    {
        public Transform transform { get; }
        public GameObject gameObject { get; }
        public T[] GetComponentsInChildren<T>() => throw new NotSupportedException();
    }

    public class Behaviour : Component { public bool enabled { get; set; } }

    public class MonoBehaviour : Behaviour { }

    public class Transform : Component
    {
        public Vector3 position { get; set; }
        public Matrix4x4 localToWorldMatrix { get; }
        public Vector3 TransformPoint(Vector3 position) => throw new NotSupportedException();
        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) => throw new NotSupportedException();
    }

    public sealed class MeshFilter : Component { public Mesh sharedMesh { get; set; } }

    public sealed class Mesh : Object
    {
        public Vector3[] vertices { get; set; }
        public int[] triangles { get; set; }
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => throw new NotSupportedException();
    }

    public struct Quaternion { public static Quaternion Euler(float x, float y, float z) => throw new NotSupportedException(); }

    public struct Matrix4x4 { public float determinant { get; } }

    public static class Application
    {
        public static string persistentDataPath { get; }
        public static string streamingAssetsPath { get; }
        public static bool isEditor { get; }
    }

    public static class Time { public static float fixedDeltaTime { get; set; } }

    public static class Debug { public static void LogWarning(object message) => throw new NotSupportedException(); }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
}

namespace UnityEngine.Events
{
    public class UnityEvent<T0> { public void Invoke(T0 arg0) => throw new NotSupportedException(); }
}
#endif
