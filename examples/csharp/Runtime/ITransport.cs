using System;
using System.Collections.Generic;

namespace Npchost
{
    /// <summary>A way to reach npchost.</summary>
    interface ITransport : IDisposable
    {
        /// <summary>What a step request should end with, before its closing brace.</summary>
        string StepFields { get; }

        /// <summary>Fills an empty reply. It may add to the request.</summary>
        void Exchange(Message request, Message reply);

        /// <summary>Gives the bodies the poses of the latest reply, which is this frame.</summary>
        void MoveBodies(JsonView frame, Dictionary<int, Body> bodies);
    }
}
